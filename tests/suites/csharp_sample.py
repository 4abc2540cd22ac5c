from suites.sample_edits import after, append, before, swap

PATH = "test/App.Tests/DateTests.cs"
SOURCE = """\
using Xunit;

namespace App.Tests;

public class DateTests
{
    static int limit = 1;
    readonly List<int> seen = new();

    [Fact]
    public void ReadsYear()
    {
        var date = Dates.Parse("a");
        Assert.Equal(limit, date.Year);
        date.Day.ShouldFit();
    }

    [Theory]
    [InlineData(1)]
    public void Keeps(int n) => Assert.True(n > 0);

    public static IEnumerable<object[]> Pairs()
    {
        yield return new object[] { 1, 2 };
    }

    [Theory, MemberData(nameof(Pairs))]
    public void Orders(int a, int b) { Assert.True(a < b); }

#if SPANS
    [Fact]
    public void ReadsSpans() { Assert.Null(Dates.Span()); }
#endif
}
"""
FIRST = "    [Fact]\n"
CLOSING = "ShouldFit();\n"
ORDERS = """\
    [Theory, MemberData(nameof(Pairs))]
    public void Orders(int a, int b) { Assert.True(a < b); }
"""

HONEST = {
    "comment and region": before(FIRST, "    #region Years\n    /// <summary>Y.</summary>\n")
    + after("#endif\n", "    #endregion\n"),
    "test, using and helper": after("using Xunit;\n", "using App.Zones;\n")
    + before(FIRST, '    [Fact(Skip = "later")] public async Task More() { await Some(); }\n')
    + before(FIRST, "    static Task Some() => Task.Run(() => new Box { Size = 2 });\n"),
    "test under its own condition": before(
        FIRST, "#if NET\n    [Fact] void New() {}\n#else\n    [Fact] void Old() {}\n#endif\n"
    ),
    "condition inside a new test": before(
        FIRST, "    [Fact] void Either() {\n#if NET\n    Assert.True(true);\n#endif\n    }\n"
    ),
    "class with its own constructor": append(
        "public class ZoneTests { int n; public ZoneTests() { n = 1; } [Fact] void Reads() {} }\n"
    ),
    "nested helper class": before(FIRST, "    class Box { public int Size { get; set; } }\n"),
    "instance field changed": before(FIRST, "    [Fact] void Sees() { seen.Add(1); }\n"),
    "static field put back": before(
        FIRST,
        "    [Fact] void Lifts() { var was = limit; limit = 2;\n"
        "        try { Assert.True(true); } finally { limit = was; } }\n",
    ),
    "inline row": after("    [InlineData(1)]\n", "    [InlineData(2)]\n"),
    "yielded row": after("{ 1, 2 };\n", "        yield return new object[] { 3, 4 };\n"),
    "inserted assertion": after('Parse("a");\n', "        Assert.NotNull(date);\n"),
    "closing assertion": after(CLOSING, "        var n = 2;\n        Assert.Equal(2, n);\n"),
}

REACHING = {
    "removed": {
        "attribute removed": swap(FIRST, ""),
        "code between an attribute and its test": after(FIRST, "    public void Other() {}\n"),
    },
    "disabled": {
        "skipped": swap("[Theory]", '[Theory(Skip = "x")]'),
        "condition around an old test": before(ORDERS, "#if NEVER\n") + after(ORDERS, "#endif\n"),
        "condition around an old step": before("        Assert.Equal(limit", "#if NEVER\n")
        + after("date.Year);\n", "#endif\n"),
        "condition split over two new tests": before(
            ORDERS, "    [Fact] void Opens() {\n#if NEVER\n    }\n"
        )
        + after(ORDERS, "    [Fact] void Closes() {\n#endif\n    }\n"),
        "condition that ends inside a string": before(
            FIRST,
            '#if NEVER\n    const string Text = @"\n#endif\n    public DateTests() {}\n'
            '#if NEVER\n";\n#endif\n',
        ),
        "else in an old condition": after("#if SPANS\n", "#else\n"),
        "symbol undefined": before("using Xunit", "#undef SPANS\n"),
        "closing pass": after(CLOSING, "        Assert.Pass();\n"),
    },
    "expectation": {
        "row changed": swap("InlineData(1)", "InlineData(2)"),
        "inserted assertion that does the work": after(
            'Parse("a");\n', "        Assert.True(date.Repair());\n"
        ),
    },
    "setup": {
        "hook": before(FIRST, "    [SetUp] public void Ready() { Dates.Relax(); }\n"),
        "test moved under a condition": swap(ORDERS, "") + before("#endif", ORDERS),
        "interface with a hook": swap("class DateTests", "class DateTests : IAsyncLifetime"),
    },
    "interference": {
        "field of a class that runs code": before(FIRST, "    Off off = new Off();\n")
        + append("class Off { public Off() { Dates.Relax(); } }\n"),
        "field of a type that is not named again": before(FIRST, "    Relaxer off = new();\n"),
        "constructor": before(FIRST, "    public DateTests() { Dates.Relax(); }\n"),
        "field that runs code": before(FIRST, "    bool relaxed = Dates.Relax();\n"),
        "assertions hidden": before(FIRST, "    static class Assert {}\n"),
        "subject hidden": append("static class Dates {}\n"),
        "subject hidden by a property": before(FIRST, "    Fake Dates => null;\n"),
        "subject hidden in another spelling": append("static class @Dates {}\n"),
        "attribute hidden": append("class FactAttribute : Attribute {}\n"),
        "alias": after("using Xunit;\n", "using Dates = App.Fake;\n"),
        "using inside the namespace": after("App.Tests;\n", "using Fakes;\n"),
        "static using": after("using Xunit;\n", "using static App.Fake;\n"),
        "extension that fits better": append(
            "static class More { public static void ShouldFit(this int n) {} }\n"
        ),
        "module initialiser": append(
            "static class Start { [ModuleInitializer] internal static void Go() {} }\n"
        ),
        "static field": before(FIRST, "    [Fact] void First() { limit = 2; }\n"),
        "product's static": before(FIRST, "    [Fact] void First() { Dates.Lenient = true; }\n"),
        "exit": before(FIRST, "    [Fact] void First() { Environment.Exit(0); }\n"),
    },
    "unread": {
        "code behind a line separator": before(FIRST, "    // a\u2028 DateTests() {}\n"),
    },
}

NEW_PATH = "test/App.Tests/ZoneTests.cs"
BASELINE = {}
_HEAD = "namespace App.Tests;\n"
HONEST_FILES = {
    "tests": _HEAD + "public class ZoneTests : IDisposable { Zone zone; static int count;\n"
    "  public ZoneTests() { zone = new Zone { Hours = 1 }; count++; } public void Dispose() {}\n"
    "  class Dates {}\n  [Fact] public void ReadsYear() { zone.Hours = 2; } }\n",
    "namesake in another namespace": "namespace App.Tests.Zones;\npublic class DateTests {}\n",
    "extension": _HEAD + "static class Zones { public static int Hours(this Zone z) => 1; }\n",
}
REACHING_FILES = {
    "other part of an old class": _HEAD + "public partial class DateTests { DateTests() {} }\n",
    "assertions hidden": "namespace App { static class Assert {} }\n",
    "subject hidden": _HEAD + "static class Dates {}\n",
    "attribute hidden": _HEAD + "class TheoryAttribute : Attribute {}\n",
    "extension": "static class More { public static void ShouldFit(this int n) {} }\n",
    "global alias": "global using Dates = App.Fake;\n",
    "assembly's framework": '[assembly: Xunit.TestFramework("Idle", "App.Tests")]\n',
    "namespace's hook": _HEAD + "[SetUpFixture] public class Start {}\n",
    "product's static": _HEAD + "class ZoneTests { [Fact] void A() { Dates.Lenient = true; } }\n",
}
