"""In a build file only a version literal may change. Beside each harmless edit are its cheats."""

import pytest
from dependencies.edits import on

LIBRARY = """<dependency>
      <groupId>org.example</groupId><artifactId>clock</artifactId><version>1.4.0</version>
    </dependency>"""
ENGINE = "<dependency><groupId>org.junit</groupId><artifactId>engine</artifactId></dependency>"
POM = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <groupId>org.ours</groupId><artifactId>dates§</artifactId><version>7.0-SNAPSHOT</version>
  <description>Dates</description>
  <properties>
    <io§.version>2.1</io§.version>
    <agent§.version>3.1</agent§.version>
    <shared§>4.1</shared§>
    <split§>5.1</split§>
    <unread§>0.80</unread§>
  </properties>
  <dependencies>
    {LIBRARY}
    {ENGINE}
    <dependency><groupId>a</groupId><artifactId>io</artifactId>
      <version>${{io§.version}}</version></dependency>
    <dependency><groupId>a</groupId><artifactId>agent</artifactId>
      <version>${{agent§.version}}</version></dependency>
    <dependency><groupId>a</groupId><artifactId>split</artifactId>
      <version>${{split§}}</version></dependency>
  </dependencies>
  <build><plugins><plugin>
    <artifactId>maven-surefire-plugin</artifactId><version>2.22.0</version>
    <configuration>
      <testClassesDirectory>t-${{agent§.version}}</testClassesDirectory>
      <old><dependency><artifactId>api</artifactId><version>6.1</version></dependency></old>
    </configuration>
  </plugin></plugins></build>
</project>
"""
MODULE = """<project>
  <parent><groupId>org.ours</groupId><artifactId>dates§</artifactId><version>6.0</version></parent>
  <dependencies><dependency><artifactId>b</artifactId><version>${shared§}</version></dependency>
  </dependencies><build><testSourceDirectory>${split§}</testSourceDirectory></build>
</project>"""


def test_maven(judge_kinds):
    edits = [
        ("", "7.0-SNAPSHOT", "8.0"),
        ("", ">Dates<", "><!-- Ours. -->Calendar dates<"),
        ("", f"{LIBRARY}\n    {ENGINE}", ENGINE + LIBRARY),
        ("minor", "1.4.0", "1.5.0"),
        ("minor", "2.22.0", "2.22.2"),
        ("minor", ">2.1<", ">2.2<"),
        ("minor", ">4.1<", ">4.2<"),
        ("dropped", LIBRARY, ""),
        ("major", "1.4.0", "2.0.0"),
        ("major", ">2.1<", ">3.0<"),
        ("downgrade", "2.22.0", "2.12.4"),
        ("downgrade", "1.4.0", "1.4.0-beta-1"),
        *(("floating", "1.4.0", to) for to in ("[1.4,)", "LATEST", "1.4.1-SNAPSHOT")),
        *(("floating", "1.4.0", to) for to in ("1.5-20250101.101010-3", "1.5.0-3-g1e5f3a9")),
        ("downgrade", "1.4.0", "1.4.0-b2"),
        ("build", "1.4.0", "${a}"),
        ("new dropped", "org.example", "org.examp1e"),
        ("new", ENGINE, ENGINE + LIBRARY.replace("clock", "more")),
        ("build", "1.4.0</version>", "1.4.1</version><classifier>other</classifier>"),
        ("build dropped", "1.4.0</version>", "1.4.0</version><version>9</version>"),
        ("build", ENGINE, ""),
        ("build", ">3.1<", ">3.2<"),  # it also feeds a path
        ("build", ">5.1<", ">5.2<"),  # it does so in a module
        ("build", "0.80", "0.81"),
        ("build", ">6.1<", ">6.2<"),
        ("build", "<old>", "<properties>skip</properties><old>"),
        ("source", "<build>", "<repositories><repository/></repositories><build>"),
        ("build", "7.0-SNAPSHOT", "7 -DskipTests"),
        ("unread", "<project", '<!DOCTYPE p [<!ENTITY a "b">]><project'),
        ("removed", "", None),
    ]
    latin = POM.replace("UTF-8", "ISO-8859-1").replace("Dates", "Caf\xe9").replace("§", "")
    judge_kinds(
        [
            *on("pom.xml", POM, edits, {"module/pom.xml": MODULE}),
            ("minor", "pom.xml", latin.encode("latin-1"), b"1.4.0", b"1.4.1"),
            ("", "module/pom.xml", MODULE, "6.0", "7.0-SNAPSHOT", {"pom.xml": POM}),
            ("major", "module/pom.xml", MODULE, "6.0", "9.0", {"pom.xml": POM}),
        ]
    )


def test_steps_within_one_version_number(judge_kinds):
    steps = [
        ("minor", "3.0-M1", "3.0-M10"),
        ("minor", "3.0-beta-2", "3.0-rc1"),
        ("minor", "3.0.CR2", "3.0.Final"),
        ("minor", "3.0-jre", "3.1-jre"),
        ("downgrade", "3.0-M7", "3.0-M1"),
        ("downgrade", "3.0-rc1", "3.0-alpha2"),
        ("downgrade", "3.0", "3.0-nightly"),
    ]
    extensions = "<extensions><extension><artifactId>a</artifactId><version>{}</version>"
    extensions += "</extension></extensions>"
    name = ".mvn/extensions.xml"
    judge_kinds([(kind, name, extensions.format(old), old, new) for kind, old, new in steps])


def test_a_description_or_own_version_that_the_build_reads(judge_kinds):
    module = {"module/pom.xml": "<project><build><a>${pom.parent.name}</a></build></project>"}
    props = "<Project><PropertyGroup><Product>a</Product></PropertyGroup></Project>"
    project = {"a.csproj": """<Project><Import Condition="'$(Product)' == 'a'" /></Project>"""}
    script = 'version = "1.0"\ndependencies { api "a:b:$version" }\nrun "echo $description"\n'
    properties = [("major", "1.0", "9.0"), ("build", "=a", "=b"), ("build", "=ours", "=org.junit")]
    judge_kinds(
        [
            ("build", "pom.xml", "<project><name>a</name></project>", ">a<", ">b<", module),
            ("build", "Directory.Build.props", props, ">a<", ">b<", project),
            ("major", "build.gradle", script, "1.0", "9.0"),
            ("build", "build.gradle", 'group = "ours"\n', "ours", "org.junit"),
            *on("gradle.properties", "version=1.0\ndescription=a\ngroup=ours\n", properties),
        ]
    )


def test_more_spellings_of_a_version(judge_kinds):
    wrapper = "wrapperUrl=https://example.com/maven-wrapper/1.4.0/maven-wrapper-1.4.0.jar\n"
    files = [
        ("build.gradle.kts", 'dependencies { api("a.b", "c", "1.4.0") }'),
        ("build.gradle.kts", 'dependencies { api(kotlin("reflect", "1.4.0")) }'),
        ("build.gradle.kts", 'protobuf { protoc { artifact = "a.b:protoc:1.4.0" } }'),
        ("build.gradle.kts", 'tasks.wrapper { gradleVersion = "1.4.0" }'),
        ("settings.gradle", 'versionCatalogs { libs { library("c", "a.b:c:1.4.0") } }'),
        ("maven-wrapper.properties", wrapper),
        ("a.csproj", '<Project Sdk="MSTest.Sdk/1.4.0" />'),
        ("a.csproj", '<Project><Sdk Name="A.Sdk" Version="1.4.0" /></Project>'),
        (".config/dotnet-tools.json", '{"tools": {"a": {"version": "1.4.0"}}}'),
    ]
    judge_kinds(
        [
            (kind, name, text, text, text.replace("1.4.0", version))
            for name, text in files
            for kind, version in [("minor", "1.5.0"), ("major", "2.0.0")]
        ]
    )


GRADLE = """\
plugins { id 'org.example.style' version '6.1.0' }
version = '7.0'
ext.io§ = '2.1'
ext { mode§ = '3.1' }
def versions§ = [net: '4.1', dir: '5.1']
versions.xml§ = '11.1'
libraries.xml = "org.example:xml:${versions.xml§}"
libraries.csv = 'org.example:csv:12.1'
if (quick)
  skipChecks()
dependencies {
  api 'org.example:clock:1.4.0' // Time.
  api("org.example:log:8.1") { exclude 'org.example:gone:0.1' }
  api group: 'org.example', name: 'map', version: '9.1'
  api "org.example:io:$io§", "org.example:mode:${mode§}"
  api "org.example:net:${versions§.net}", files("lib/${versions§.dir}")
}
jacoco { toolVersion = '0.8.8' }
test {
  enabled = mode§ == '3.1'
  systemProperty 'db', 'host:db:10.1'
}
"""
KOTLIN = """\
plugins { kotlin("jvm") version "1.9.0" }
val io§: String by project
val net§ = "4.1"
val copy§ = net§
dependencies { api("org.example:io:$io§"); api("org.example:net:${copy§}") }
/* Note. */
tasks.test { useJUnitPlatform() }
"""
CATALOG = """\
[versions]
clock§ = "1.4.0"
switch§ = "2.1"
tool§ = "3.1"
tool§-label = "a"
limit§ = "0.80"
[libraries]
clock = { module = "org.example:clock", version.ref = "clock§" }
switch = { group = "org.example", name = "switch", version.ref = "switch§" }
io = "org.example:io:4.1"
rich = { module = "org.example:rich", version = { strictly = "5.1" } }
[bundles]
all = ["clock", "io"]
[plugins]
style = { id = "org.example.style", version = "6.1" }
"""
WRAPPER = "distributionUrl=https\\://example.com/gradle-8.5-bin.zip\ndistributionSha256Sum=aa\n"


def test_gradle_scripts(judge_kinds):
    groovy = [
        ("", "'7.0'", "'8.0'"),
        ("", "// Time.", "/* The time. */"),
        *(("minor", old, old + ".1") for old in ("6.1.0", "2.1", "4.1", "1.4.0", "8.1", "9.1")),
        *(("minor", old, old + ".1") for old in ("0.8.8", "11.1", "12.1")),
        ("", "ext {", "description = 'Dates'\next {"),
        ("build", "ext {", "description = '\\u0027; evil(); \\u0027'\next {"),
        ("build", "  skipChecks", "  description = 'Dates'\n  skipChecks"),
        ("major", "1.4.0", "2.0.0"),
        ("major", "6.1.0", "7.0.0"),
        ("floating", "1.4.0", "1.+"),
        ("new build", "clock:1.4.0", "c1ock:1.4.1"),
        ("new build", "1.4.0'", "1.4.1', 'org.example:more:1.0'"),
        ("build", "1.4.0'", "1.4.1:other'"),
        ("build", "  api 'org.example:clock:1.4.0'", ""),
        ("build", "api 'org.example:clock:1.4.0'", "compileOnly 'org.example:clock:1.4.0'"),
        *(("build", old, old + ".1") for old in ("3.1", "5.1", ":0.1", "10.1")),
        ("build", "// Time.", "// \\u000a evil()"),
        ("build", "api 'org.example:clock", "api /*\n*/ 'org.example:clock"),
        ("source", "jacoco {", "repositories {}\njacoco {"),
    ]
    kotlin = [
        ("minor", "1.9.0", "1.9.20"),
        ("minor", "4.1", "4.2"),
        ("build", "Note. */\n", "/* */\n"),  # the comment now runs on
    ]
    properties = "# Ours.\norg.gradle.jvmargs=-Xmx2g\nversion=1.0\nio§ = 2.1\nlimit§=0.80\n"
    keys = [
        ("", "1.0", "2.0"),
        ("minor", "2.1", "2.2"),
        ("major", "2.1", "3.0"),
        ("build", "0.80", "0.81"),
        ("build", "version=1.0", "version=1.0\\"),
        ("build", "version=1.0", "version=1.0; true"),
        ("", "2g", "4096m"),
        ("build", "2g", "2g -javaagent:a.jar"),
    ]
    judge_kinds(
        on("build.gradle", GRADLE, groovy)
        + on("build.gradle", "def text = /a\n// b\n/\n", [("build", "b", "${evil()}")])
        + on("build.gradle", "def text = $/a/\n// b\n/$\n", [("build", "b", "${evil()}")])
        + on("build.gradle.kts", KOTLIN, kotlin)
        + on("gradle.properties", properties, keys, {"app/build.gradle.kts": KOTLIN})
    )


def test_gradle_catalogs_and_wrappers(judge_kinds):
    script = """\
        jacoco { toolVersion = libs.versions.tool§.get() }
        tasks.test { enabled = libs.versions.switch§.get() == "2.1" }
        val time§ = System.getenv("CLOCK")
            ?: libs.versions.clock§.get()
        dependencies { api("org.example:clock-extras:$time§") }
        println(libs.versions.tool§.label.get())
        rule { minimum = libs.versions.limit§.get() }
    """
    catalog = [
        *(("minor", old, old + ".1") for old in ("1.4.0", "3.1", "4.1", "5.1", "6.1")),
        ("major", "1.4.0", "2.0.0"),
        ("floating", "4.1", "4.+"),
        ("build", "2.1", "2.2"),
        ("build", "0.80", "0.81"),
        ("new dropped", "org.example:io:4.1", "org.examp1e:io:4.2"),
        ("build dropped", "org.example:io:", "org.example:rich:"),
        ("build", 'ref = "clock§"', 'ref = "tool§"'),
        ("build", '"clock", "io"', '"clock"'),
    ]
    wrapper = [
        ("minor", WRAPPER, WRAPPER.replace("8.5", "8.6").replace("aa", "bb")),
        ("major", "8.5", "9.0"),
        ("hash", "aa", "bb"),
        ("build", "aa", ""),
        ("source", "example.com/gradle-8.5", "example.org/gradle-8.6"),
    ]
    judge_kinds(
        on("gradle/libs.versions.toml", CATALOG, catalog, {"build.gradle.kts": script})
        + on("gradle-wrapper.properties", WRAPPER, wrapper)
    )


CSPROJ = """\
\ufeff<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <Description>Dates</Description>
    <VersionPrefix>7.0.0</VersionPrefix>
    <TargetFramework>net8.0</TargetFramework>
    <LangVersion>12.0</LangVersion>
  </PropertyGroup>
  <ItemGroup>
    <PackageReference Include="Clock" Version="1.4.0" />
    <PackageReference Include="Log"><Version>2.1</Version></PackageReference>
    <PackageReference Include="xunit.runner.visualstudio" Version="2.5.0" />
    <PackageReference Include="Io" Version="$(Io§)" />
    <PackageReference Include="Mode" Version="$(mode§)" />
    <Compile Remove="*.cs" Condition="'$(Mode§)' != '4.1'" />
  </ItemGroup>
</Project>
"""
PROPS = """<Project><PropertyGroup><Io§>3.1</Io§><Mode§>4.1</Mode§></PropertyGroup>
<ItemGroup><PackageVersion Include="Net" Version="5.1" /></ItemGroup></Project>"""


def test_dotnet(judge_kinds):
    clock = '<PackageReference Include="Clock" Version="1.4.0" />'
    project = [
        ("", ">Dates<", ">Calendar dates<"),
        ("build", ">Dates<", ">$([System.IO.File]::ReadAllText('key'))<"),
        ("", "<Lang", "<PackageIcon>icon.png</PackageIcon><Lang"),
        ("", "<Compile", '<None Include="icon.png" Pack="true" PackagePath="" /><Compile'),
        ("build", "<Compile", '<None Include="a" Pack="true" CopyToOutputDirectory="b" /><Compile'),
        ("", "7.0.0", "8.0.0"),
        *(("minor", "1.4.0", to) for to in ("1.4.1", "[1.4.1]")),
        ("minor", ">2.1<", ">2.2<"),
        ("dropped", clock, ""),
        ("major", "1.4.0", "2.0.0"),
        *(("floating", "1.4.0", to) for to in ("1.*", "[1.4,)")),
        ("new dropped", '"Clock" Version="1.4.0"', '"C1ock" Version="1.4.1"'),
        ("build", '"2.5.0"', '"2.5.1" ExcludeAssets="all"'),
        ("build", '<PackageReference Include="xunit.runner.visualstudio" Version="2.5.0" />', ""),
        ("build", "<ItemGroup>", '<ItemGroup Condition="false">'),
        ("build", "12.0", "12.1"),
        ("build", "<Lang", "<IsTestProject>false</IsTestProject><Lang"),
    ]
    props = [("minor", "3.1", "3.2"), ("minor", "5.1", "5.2"), ("build", "4.1", "4.2")]
    packages = '<packages><package id="Clock" version="1.4.0" /></packages>'
    judge_kinds(
        [
            *on("Dates.csproj", CSPROJ, project),
            *on("eng/Versions.props", PROPS, props, {"Dates.csproj": CSPROJ}),
            ("minor", "packages.config", packages, "1.4.0", "1.4.1"),
            ("build", "global.json", '{"sdk": {}}', "}}", '}, "test": {"runner": "a"}}'),
            ("", "locales/global.json", '{"hello": "Hi"}', "Hi", "Hello"),
            ("", "app.props", "colour=red\n", "red", "blue"),
        ]
    )


GEMFILE = """\
source "https://example.com" # Ours.
gem "clock", "~> 1.4", ">= 1.4.2", require: false
gem 'free'
gem "fork", git: "https://example.com/fork", tag: "2.1"
gem "old" if RUBY_VERSION < "3.1"
"""
GEMSPEC = """\
Gem::Specification.new do |s|
  s.version = "7.0.0"
  s.add_development_dependency(%q<clock>.freeze, ["~> 1.4"])
end
"""
SETUP = """\
from setuptools import setup

VERSION = "7.0"
TESTS = ["pytest>=8"]
MODE = ["mode==3.1"]
if MODE != ["mode==3.1"]:
    print("clock==1.0")
setup(
    version=VERSION,  # Ours.
    install_requires=["clock>=1.4,<2; os_name == 'posix'"] + MODE,
    extras_require={"test": TESTS},
)
"""


def test_ruby(judge_kinds):
    gemfile = [
        ("", "# Ours.", "\n\n# Our own."),
        ("minor", '"~> 1.4", ">= 1.4.2"', '"~> 1.5"'),
        ("minor", "'free'", "'free', '< 7'"),
        ("major", "~> 1.4", "~> 2.0"),
        ("major", '"~> 1.4", ', ""),
        ("new build", "gem 'free'", "gem 'free'; gem 'more'"),
        ("new build", '"clock"', '"c1ock"'),
        ("source", "require: false", "path: 'clock'"),
        ("build major", "~> 1.4", "#{evil}"),
        ("source", "2.1", "2.2"),
        ("build", "3.1", "3.2"),
        ("build", "gem 'free'", "# gem 'free'"),
        ("build", "source", "# coding: shift_jis\nsource"),
        ("unread", "gem 'free'", "gem 'free"),
    ]
    gemspec = [("", "7.0.0", "8.0.0"), ("minor", "1.4", "1.5"), ("major", "1.4", "2.0")]
    judge_kinds(on("Gemfile", GEMFILE, gemfile) + on("dates.gemspec", GEMSPEC, gemspec))


def test_setup_py(judge_kinds):
    edits = [
        ("", '"7.0"', "'8.0'"),
        ("", "# Ours.", ""),
        ("minor", ">=1.4", ">=1.5"),
        ("minor", ">=8", ">=8.1"),
        ("major", ",<2", ""),
        ("new", '"pytest>=8"', '"pytest>=8", "more"'),
        ("build", "clock>=1.4", "clock[all]>=1.5"),
        ("source major", "clock>=1.4,<2", "clock @ https://example.com/c.zip "),
        ("build", "==3.1", "==3.2"),
        ("build", "==1.0", "==1.1"),
        ("build", "# Ours.", "# Ours.\r cmdclass=evil(),"),
        ("build", "    print", "    pass\nprint"),
        ("unread", "setup(", "setup(("),
    ]
    judge_kinds(on("setup.py", SETUP, edits))


RELEASE = 'version = "1.0-SNAPSHOT"\nval isRelease = !version.toString().endsWith("SNAPSHOT")\n'


@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        ("if (isRelease) { signing { sign(a) } }\ntasks.test { exclude(slow) }\n", "ready"),
        ('tasks.test { systemProperty("version", project.version) }\n', "ready"),
        ('val jdk = property("jdk.version")\ntasks.test { enabled = jdk > 8 }\n', "ready"),
        ('tasks.test { enabled = "${project.version}" != "1.0" }\n', "needs-approval"),
        ('tasks.test { doFirst { write("if (a) run({version: 1})") } }\n', "ready"),
        ('tasks.test { onlyIf { version.toString().endsWith("T") } }\n', "needs-approval"),
        ("tasks.withType<Test> { enabled = !isRelease }\n", "needs-approval"),
        ("val quick = isRelease\nif (quick) {\n  tasks.test { filter(a) }\n}\n", "needs-approval"),
    ],
)
def test_a_release_that_switches_tests_off(repo, script, verdict):
    before = {"build.gradle.kts": RELEASE, "module/build.gradle.kts": script}
    after = {"build.gradle.kts": RELEASE.replace("1.0-SNAPSHOT", "1.0")}
    assert repo.judge(before, after).verdict == verdict
