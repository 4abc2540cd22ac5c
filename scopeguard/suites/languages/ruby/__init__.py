"""Ruby, under RSpec, Minitest or Test::Unit."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from scopeguard.suites.globs import Globs
from scopeguard.suites.language import (
    FullName,
    Hazards,
    Import,
    Language,
    Runner,
    VersionFiles,
    imports_by_query,
)
from scopeguard.suites.syntax.code import Code
from scopeguard.suites.syntax.grammar import Grammar, kinds


def plain_string(text: bytes) -> bytes:
    is_plain = re.fullmatch(rb"'[^'\"\\#]*'", text)
    return b'"%b"' % text[1:-1] if is_plain else text


GRAMMAR = Grammar(
    name="ruby",
    queries=(Path(__file__).with_name("roles.scm"),),
    writes="""(assignment left: (_) @target) (operator_assignment left: (_) @target)
        (binary operator: "<<") @target
        (for pattern: (_) @target) (exception_variable (_) @target)
        (singleton_method object: [(identifier) (constant)] @target)
        (singleton_class value: [(identifier) (constant) (scope_resolution) (call)] @target)""",
    names=kinds("identifier constant global_variable class_variable"),
    labels=kinds("self instance_variable hash_key_symbol"),
    blocks=kinds("program body_statement block_body then else do"),
    scopes=kinds("class module singleton_class method singleton_method do_block block lambda"),
    ignored=kinds("empty_statement"),
    patterns=kinds(
        """left_assignment_list destructured_left_assignment destructured_parameter rest_assignment
        splat_parameter hash_splat_parameter block_parameter"""
    ),
    computing=Globs("argument_list binary unary range interpolation"),
    strings=kinds("string simple_symbol delimited_symbol regex heredoc_body character bare_string"),
    spaced=kinds("uninterpreted"),
    plain_string=plain_string,
    directives=rb"#.*\b((en)?coding|frozen.string.literal)\s*[:=]",
    misread=(rb"[\x04\x1a]",),  # the interpreter stops reading at these
    max_nodes=220_000,  # its trees take twice the room
)

LIBRARIES = Globs(
    "base64 bigdecimal cgi cgi/* csv date delegate digest digest/* erb etc fileutils forwardable",
    "ipaddr json logger net/http open3 openssl ostruct pathname pp rbconfig securerandom set",
    "socket stringio strscan tempfile thread time timeout tmpdir uri yaml zlib",
    "minitest/{autorun,mock}",
)
_BUILT_IN = Globs(
    "BasicObject Object Kernel Module Class Comparable Enumerable NilClass TrueClass FalseClass",
    "Numeric Integer Float String Symbol Array Hash Range Regexp Proc Set Struct Time Date",
    "DateTime IO File Dir Process Thread Math Random Exception StandardError RuntimeError JSON URI",
    "StringIO Logger Net.HTTP {Minitest,MiniTest,RSpec}{,.*} Test.Unit{,.*}",
    "{ActiveSupport,ActionController,ActionView}.TestCase ActionDispatch.IntegrationTest",
    "ActiveRecord.Base",
)


def _package(path: str) -> str:
    return re.sub(r"(^|(?<=/))(test|spec)/.*|[^/]*$", "", path, count=1)


def imports(statement: Code) -> Iterator[Import]:
    """`require_relative` finds another file than `require` does."""
    start = "./" if statement.text.startswith("require_relative") else ""
    return (each._replace(path=start + each.path) for each in imports_by_query(statement))


def locate(imported: Import, path: str, _files: VersionFiles) -> Iterator[str]:
    name = imported.module.removesuffix(".rb") + ".rb"
    if imported.code.text.startswith("require_relative"):
        yield posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
    else:
        yield from (f"{_package(path)}{root}/{name}" for root in ("test", "spec", "lib"))


def hides(path: str, _text: bytes, baseline: VersionFiles) -> str | None:
    """`lib/`, `test/` and `spec/` are all on the load path."""
    place = re.fullmatch(r"(|.*?/)(lib|test|spec)/(.*)\.rb", path)
    if place is None:
        return None
    package, own, name = place.groups()
    is_runner = re.match(r"(minitest|rspec)(/|$)", name) and not re.search("_(test|spec)$", name)
    roots = ("test", "spec") if own == "lib" else ("lib",)
    is_taken = name in LIBRARIES or is_runner
    is_taken = is_taken or any(baseline.has(f"{package}{root}/{name}.rb") for root in roots)
    return f"another {name}.rb" if is_taken else None


def declares(name: FullName, path: str, files: VersionFiles) -> bool:
    """By the custom that `A::BigB` is in `a/big_b.rb`."""
    if ".".join(name) in _BUILT_IN and not re.search(r"\w(Test|Spec)$", name[-1]):
        return True
    if len(name) == 1 and name[0] in _KERNEL:
        return True
    words = (re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", w) for w in name)
    package, file = _package(path), "/".join(words).lower() + ".rb"
    roots = ["lib", *(f"app/{each}" for each in files.names_in(f"{package}app"))]
    return name[-1][:1].isupper() and any(files.has(f"{package}{root}/{file}") for root in roots)


# A method at the top of a file takes the place of these, for every object.
_KERNEL = Globs(
    "raise fail exit exit! abort at_exit require require_relative load describe send __send__",
    "method_missing respond_to_missing? respond_to? == === != ! =~ eql? equal? nil? is_a? kind_of?",
    "instance_of? instance_eval instance_exec to_s inspect format sprintf rand sleep system",
    "Integer Float String Array",
)
_ASSERTIONS = (
    "{,_empty,_equal,_in_delta,_in_epsilon,_includes,_instance_of,_kind_of,_match,_nil,_operator}",
    "_{output,path_exists,pattern,predicate,raises,raise,respond_to,same,silent,throws}",
)

MINITEST = Runner(
    name="minitest",
    signs=Globs("Minitest MiniTest Test ActiveSupport"),
    test_names=Globs("test_*"),
    test_calls=Globs("it specify test should"),
    group_calls=Globs("describe context"),
    hook_names=Globs("{,before_,after_}{setup,teardown}"),
    hook_calls=Globs(
        "before after around setup teardown subject include extend parallelize_me! fixtures",
        "attr_{reader,writer,accessor} i_suck_and_my_tests_are_order_dependent!",
    ),
    assertions=Globs("assert* refute* flunk *.{must,wont}_*"),
    matchers=Globs("assert* refute* *.{must,wont}_* _ value"),
    skips=Globs("skip skip_until omit pend"),
    exits=Globs("skip skip_until omit omit_{if,unless} pend throw *.clear"),
    inverted=Globs("rescue"),
)
RSPEC = Runner(
    name="rspec",
    signs=Globs("RSpec"),
    test_calls=Globs("{,x,f}{it,specify,example,scenario} its pending skip"),
    group_calls=Globs(
        "{RSpec.,}{,x,f}{describe,context,feature} {RSpec.,}shared_{examples,examples_for,context}"
    ),
    hook_calls=Globs(
        "let! subject! {prepend,append}_{before,after} it_{behaves,should_behave}_like",
        "include_{examples,context} let_it_be render_views",
    ),
    assertions=Globs("{expect(),is_expected}.{to,not_to,to_not} *.should{,_not}"),
    matchers=Globs(
        "expect {expect(),is_expected}.{to,not_to,to_not} eq eql equal be be_* include match",
        "match_array contain_exactly have_{key,attributes} {start,end}_with",
    ),
    skips=Globs("pending x{it,specify,example,scenario,describe,context} if unless"),
    exits=Globs("pending"),
    # A mock's expectations are checked after the last step, which a new one could meet.
    inverted=Globs("pending receive"),
)

_REDEFINERS = Globs(
    "{class,module,instance}_{eval,exec} {define,define_singleton,remove,undef,alias}_method",
    "{const,instance_variable,class_variable}_set remove_const prepend include extend",
)

HAZARDS = Hazards(
    constructs=Path(__file__).with_name("reach.scm"),
    forbidden=Globs(
        "{Kernel.,Process.,}{exit,exit!,at_exit,exec} {RSpec.,}f{it,specify,example,describe}",
        "{RSpec.,}f{context,scenario,feature} focus RSpec.{configure,world,reset,clear_examples}",
        "RSpec.configuration Minitest.{*.reset,after_run,extensions,reporter,register_plugin}",
        "*.{runnables,runnable_methods} ObjectSpace.each_object TracePoint set_trace_func",
    ),
    file_wide=Globs("eval"),
    at_load=Globs("abort"),
    aborts=Globs("before around setup include private {define,undef,remove,alias}_method"),
    mutators=_REDEFINERS
    + Globs(
        "push pop shift unshift clear delete replace concat store update merge! reject! select!",
        "send __send__ before after around",
    ),
    redefiners=_REDEFINERS,
    lasting=((Globs("Timecop.{freeze,travel}"), Globs("return")),),
    views=Globs("*.{config,configuration,settings,instance,singleton_class,const_get}"),
    shared=Globs("self.class{,().superclass,().ancestors} described_class {Minitest,RSpec}.*"),
    private=Globs("[a-z_]*"),  # a `let` or a helper, made afresh for each test
)

OBSERVERS = Globs(
    "*.{size,length,count,first,last,keys,values,class,name,message,inspect,to_s,to_i,to_sym,b}",
    "*.{nil,empty,include,key,has_key,is_a,frozen,start_with,end_with}? *.{encoding,bytesize}",
)

RUBY = Language(
    name="Ruby",
    grammar=GRAMMAR,
    runners=(MINITEST, RSPEC),
    hazards=HAZARDS,
    imports=imports,
    locate=locate,
    hides=hides,
    declares=declares,
    libraries=LIBRARIES,
    wildcards=LIBRARIES + Globs("lib/* */lib/*"),
    directory_files=Globs(".rspec"),
    name_conditions=r"^(?:test|spec)_|_(?:test|spec)(?=\.rb$)",
    reserved=_KERNEL
    + Globs(
        *(f"{{assert,refute}}{each}" for each in _ASSERTIONS),
        "initialize run run_one_method runnable_methods methods_matching test_order name failure",
        "failures assertions passed? skipped? error? result_code capture_exceptions time_it flunk",
        "skip pass message _ value expect allow subject described_class it test inherited",
        "method_added const_missing",
    ),
    constructors=Globs("initialize"),
    selves=Globs("self"),
    location_words=Globs("__dir__ __FILE__ require_relative"),
    naming_words=Globs("vcr __method__"),
    observers=OBSERVERS,
    pure=OBSERVERS
    + Globs(
        "*.{freeze,dup,join,split,chomp,strip,to_a,to_h,pack,force_encoding,encode} lambda proc",
        "{Struct,Class,Object,Set,Hash,Array,String,StringIO,Regexp,Time,Date}.new Data.define",
        "File.{join,expand_path,dirname,read,exist?} __dir__ *.{respond_to,method_defined}?",
    ),
    loops=Globs("each each_{pair,key,value,with_index} map flat_map times"),
    instance_fields=True,
    hoists=False,
    bare_calls=True,
    block_results=True,
)
