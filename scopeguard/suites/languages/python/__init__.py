"""Python, under pytest or unittest."""

import re
import sys

from scopeguard.suites.globs import Globs
from scopeguard.suites.language import Hazards, Language, Runner
from scopeguard.suites.languages.python import syntax
from scopeguard.suites.syntax.code import Code

_PATCH = "{unittest.,}mock.patch{,.object,.dict,.multiple}"

PYTEST = Runner(
    name="pytest",
    searches=True,
    signs=Globs("pytest _pytest _pytest.* pytest_asyncio"),
    test_names=Globs("test*"),
    group_names=Globs("Test*"),
    hook_names=Globs("{setup,teardown}{,_module,_function,_class,_method,_package} pytest_*"),
    fixture_marks=Globs("fixture yield_fixture"),
    fixtures=Globs(
        "request cache pytestconfig monkeypatch recwarn subtests doctest_namespace pytester",
        "cap{sys,fd,log,teesys}{,binary} tmp{_path,dir}{,_factory} record_*property testdir",
        "record_xml_attribute mocker *_mocker event_loop* unused_*_port* anyio_* django_* db",
        "transactional_db settings client admin_* live_server rf mailoutbox vcr* snapshot",
        "browser* page context base_url httpx_mock respx_mock requests_mock aiohttp_* worker_id",
        "freezer time_machine faker* celery_* qapp* qtbot httpserver* httpbin* no_cover cov",
        "benchmark",
    ),
    tables=Globs("parametrize({1,argvalues,ids}) fixture({params,ids}) expand(0)"),
    assertions=Globs("{pytest.,}{raises,warns,fail,deprecated_call} assert* *.assert*"),
    matchers=Globs("pytest.approx approx *.assert_{called,any_call,not_called,awaited,has_calls}*"),
    skips=Globs("skip skipif importorskip xfail __test__ fixture"),
    exits=Globs("{*.,}{skip,xfail,importorskip,exit,_exit,quit,add_marker,applymarker}"),
    inverted=Globs("xfail"),
    marks=Globs("pytest.mark.* pytest{,_asyncio}.fixture parameterized.* hypothesis.*"),
    pure=Globs("pytest.{param,approx,raises,warns} pytest.mark.* hypothesis.strategies.*"),
)

UNITTEST = Runner(
    name="unittest",
    signs=Globs("unittest unittest.* mock object"),
    test_names=Globs("test*"),
    hook_names=Globs("{setUp,tearDown}{,Module,Class,TestData} async{SetUp,TearDown} load_tests"),
    assertions=Globs("self.fail"),
    matchers=Globs("self.assert[A-Z]*"),
    skips=Globs("skip{If,Unless,Test} SkipTest expectedFailure"),
    exits=Globs("*.skipTest"),
    inverted=Globs("expectedFailure"),
    marks=Globs("unittest.{skip,skipIf,skipUnless,expectedFailure} django.test.*", _PATCH),
    pure=Globs("{unittest.,}mock.{*Mock,call}", _PATCH),
)


def _is_usual_import_path(statement: Code) -> bool:
    """The end of the import path hides nothing; its start may take the project's own code."""
    text = statement.text
    if not text.startswith(("sys.path.insert(", "sys.path.append(")):
        return False
    named = re.findall(r"\b[A-Z_a-z]\w*\b(?![.(\w])", text)
    values = (re.findall(rf"(?m)^{name} *=(.*)", statement.tree.root.text) for name in named)
    strings = re.findall(r"""["']([^"']*)["']""", " ".join([text, *map(" ".join, values)]))
    usual = all(re.fullmatch(r"[./]*(src|lib|tests?)?/?", string) for string in strings)
    return usual or text.startswith("sys.path.append(")


HAZARDS = Hazards(
    forbidden=Globs(
        "*._exit {os,posix}.{abort,execl,execv,execvp,execve} pytest.exit atexit.register",
        "sys.{settrace,setprofile} *.session.{items,testsfailed,exitstatus,shouldstop,shouldfail}",
        "request.config.pluginmanager {os,posix,pytest,builtins}.{__dict__,__getattribute__}",
        "{os,posix,builtins}.? request.{session,node.parent,node.session}*.add_marker",
        "*._outcome pytest.MonkeyPatch().{setattr,delattr,setitem,delitem,setenv,delenv}",
    ),
    file_wide=Globs("{builtins.,}{exec,eval} sys._getframe"),
    at_load=Globs(
        "{sys.,}exit quit SystemExit KeyboardInterrupt os.{kill,putenv} signal.raise_signal",
        "importlib.reload {builtins.,}{exec,eval}",
    ),
    aborts=Globs(
        "pytest.{skip,importorskip,xfail} {unittest.,}SkipTest {sys.,}exit quit __import__",
        "importlib.import_module",
    ),
    globals=Globs("pytest_plugins __name__"),
    package_wide=Globs("pytestmark load_tests setup_module setUpModule"),
    setters=Globs("{builtins.,}{setattr,delattr} operator.{setitem,delitem} object.__setattr__"),
    mutators=Globs(
        "append clear extend insert pop popitem remove update setdefault discard add sort reverse",
        "__{set,del}{item,attr}__",
    ),
    lasting=(
        (Globs(f"{_PATCH}().{{start,__enter__}}"), Globs("stop stopall __exit__")),
        (Globs("os.chdir"), Globs("chdir")),
    ),
    guards=Globs(
        "{*.,}patch{,.object,.dict,.multiple} *.{setattr,setitem,setenv,delenv,chdir}",
        "*MonkeyPatch.context",
    ),
    cleanups=Globs("*.{addCleanup,addfinalizer,callback}"),
    getters=Globs("getattr vars"),
    views=Globs("type vars getattr super"),
    shared=Globs(
        "globals __import__ importlib.import_module pytest.importorskip inspect.getmodule",
        "sys.{modules,modules.get,path,argv,meta_path} os.environ self.__class__ cls",
        "*.{__globals__,__bases__,__mro__} pytestconfig.* monkeypatch._*",
        "{request,metafunc}.{module,cls,session,config} request.node.{parent,session,module,cls}",
    ),
    iterators=Globs("zip map filter iter enumerate reversed product chain itertools.*"),
    is_excused=_is_usual_import_path,
)

_OBSERVERS = Globs(
    "len isinstance issubclass type str repr bool int float abs round hasattr callable id",
    "*.{startswith,endswith,lower,upper,strip,lstrip,rstrip,split,splitlines,count,decode,encode}",
    "*.{keys,values,items,exists,is_file,is_dir}",
)

PYTHON = Language(
    name="Python",
    grammar=syntax.GRAMMAR,
    runners=(PYTEST, UNITTEST),
    hazards=HAZARDS,
    imports=syntax.imports,
    locate=syntax.locate,
    hides=syntax.hides,
    libraries=Globs(*sys.stdlib_module_names, "{os,collections,urllib,importlib,email,http}.*"),
    directory_files=Globs(
        "conftest.py pytest.ini pyproject.toml tox.ini setup.cfg pyvenv.cfg conda-meta"
    ),
    name_conditions=r"\W(?!py$)",  # unittest passes over a name that cannot be imported
    reflection=Globs("globals locals vars dir getmembers eval __dict__ modules"),
    fixture_file="conftest.py",
    package_file="__init__.py",
    reserved=Globs("__*__ pytestmark collect_ignore*"),
    inherited=Globs(
        "assert* fail* run debug id skipTest subTest addCleanup doCleanups shortDescription",
        "countTestCases defaultTestResult maxDiff longMessage _call* _outcome _test* runTest",
    ),
    constructors=Globs("__*__"),
    selves=Globs("self"),
    location_words=Globs("__file__"),
    naming_words=Globs("vcr cassette nodeid originalname data_regression file_regression"),
    type_checks=r"\b(assert_type|reveal_type|get_type_hints|__annotations__)\b",
    observers=_OBSERVERS,
    pure=_OBSERVERS
    + Globs(
        "bytes bytearray chr complex dict enumerate frozenset list object ord range reversed set",
        "slice sorted tuple zip property min max sum any all divmod pow hex bin oct getattr",
        "*Error *Warning Exception re.{compile,escape} textwrap.* enum.auto functools.partial",
        "{datetime,decimal,fractions,math,uuid,platform,zoneinfo,pathlib,os.path}.*",
        "typing.{TypeVar*,ParamSpec,NewType,NamedTuple,TypedDict,cast,get_args,get_origin}",
        "itertools.{product,chain,combinations,permutations,repeat} dataclasses.field",
        "collections.{namedtuple,OrderedDict,Counter,deque} types.SimpleNamespace",
        "io.{String,Bytes}IO json.{dumps,loads} contextlib.nullcontext logging.getLogger",
        "os.{getenv,environ.get,getuid,geteuid} shutil.which importlib.util.find_spec",
        "base64.* numpy.{array,arange,zeros,ones} *.{format,join,replace} pydantic.Field",
    ),
    marks=Globs(
        "staticmethod classmethod property *.setter dataclasses.dataclass abc.abstractmethod",
        "contextlib.{async,}contextmanager functools.{wraps,*cache*,total_ordering} typing.*",
        "freezegun.freeze_time time_machine.travel responses.activate respx.mock",
    ),
    automatic=r"autouse\s*=\s*(?!False)|\*\*|\bname\s*=",
    long_lived=r"""scope\s*=\s*(?!["'](function|class)["'])""",
    unsafe_marks=r"""\.(skipif|xfail)\(\s*(condition\s*=\s*)?["']|autouse\s*=\s*(?!False).*\*\*""",
    private=r"(async )?(def )?_(?!_|call|outcome|test)|[A-Z][A-Z_]+ *[:=]",
    class_scope=False,
    open_functions=True,
)
