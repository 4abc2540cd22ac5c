"""JavaScript and TypeScript, under Jest, Vitest, Mocha, Playwright, AVA or `node:test`."""

from scopeguard.suites.globs import Globs
from scopeguard.suites.language import Hazards, Language, Runner
from scopeguard.suites.languages.javascript import syntax

_HOOKS = "{test.,}{before,after}{,Each,All}"

JEST = Runner(
    name="jest",
    isolates=True,
    signs=Globs("@jest/globals jest"),
    test_calls=Globs("{,x,f}it {,x}test"),
    group_calls=Globs("{,x,f}describe"),
    modifiers=Globs("skip only todo concurrent failing each"),
    hook_calls=Globs(_HOOKS),
    tables=Globs("each(0)"),
    assertions=Globs("expect expect(* expect.{soft,poll}* assert*"),
    matchers=Globs("expect expect().* expect.{any,anything,*Containing,*Matching}"),
    skips=Globs("skip only todo failing {x,f}it xtest {x,f}describe"),
    exits=Globs("done {*.,}{skip,todo} pending expect.assertions"),
    inverted=Globs("failing assertions"),
    pure=Globs("jest.fn* expect.{any,anything,*Containing,*Matching}", "{it,test,describe}*.each"),
)
VITEST = Runner(
    name="vitest",
    isolates=True,
    signs=Globs("vitest vi"),
    group_calls=Globs("suite"),
    modifiers=Globs("sequential shuffle fails for skipIf runIf"),
    tables=Globs("for(0)"),
    assertions=Globs("expectTypeOf* assertType"),
    matchers=Globs("expectTypeOf expectTypeOf().*"),
    skips=Globs("skipIf runIf fails"),
    inverted=Globs("fails"),
    pure=Globs("vi.fn* {it,test,describe}*.{for,skipIf,runIf,if}"),
)
NODE = Runner(
    name="node",
    isolates=True,
    signs=Globs("node:test"),
    test_calls=Globs("t.test"),
    assertions=Globs("t.assert.*"),
    matchers=Globs("assert {t.,}assert.*"),
    exits=Globs("t.plan"),
    inverted=Globs("plan"),
)
AVA = Runner(
    name="ava",
    isolates=True,
    signs=Globs("ava"),
    modifiers=Globs("serial"),
    assertions=Globs("t.{is,not,true,false,truthy,falsy,like,regex,*[eE]qual,throws*}"),
    matchers=Globs("t.{is,not,true,false,truthy,falsy,like,regex,*[eE]qual}"),
    exits=Globs("t.{end,pass}"),
)
MOCHA = Runner(
    name="mocha",
    test_calls=Globs("specify"),
    group_calls=Globs("{,x}context"),
    hook_calls=Globs("this.{timeout,slow,retries}"),
    assertions=Globs("*.should.* sinon.assert.*"),
    pure=Globs("sinon.{spy,fake}"),
)
PLAYWRIGHT = Runner(
    name="playwright",
    group_calls=Globs("test.describe"),
    modifiers=Globs("parallel fixme fail"),
    hook_calls=Globs("test.{use,slow,setTimeout,skip,fixme,fail,describe.configure}"),
    skips=Globs("fixme"),
    exits=Globs("test.{fail,fixme}"),
)

HAZARDS = Hazards(
    forbidden=Globs(
        "f{it,describe} {it,test,describe,context,suite,specify}*.only",
        "{global.,globalThis.,}process.{exit,reallyExit,abort,removeAllListeners}",
        "{require,import}().{exit,reallyExit,abort} process.? chai.use",
    ),
    file_wide=Globs(
        "eval process.on {it,test,describe,vi,jest,expect}.? mock.module",
        "{*.,}expect.{extend,addSnapshotSerializer,addEqualityTesters,setState}",
        "{*.,}{vi,vitest,jest}.{mock,unmock,doMock,doUnmock,setMock,hoisted,unstable_mockModule}",
        "{*.,}{vi,vitest,jest}.{setConfig,retryTimes,enableAutomock}",
    ),
    called=Globs("Function"),
    aborts=Globs(_HOOKS, "test.{skip,fixme,fail}"),
    globals=Globs("mochaHooks mochaGlobalSetup"),
    skips_from_hook=Globs("this.skip"),
    setters=Globs(
        "Object.{assign,defineProperty,defineProperties,setPrototypeOf,freeze}",
        "Reflect.{set,setPrototypeOf,defineProperty,deleteProperty}",
    ),
    mutators=Globs("push pop shift unshift splice sort reverse clear set add delete"),
    lasting=(
        (Globs("{vi,jest}.{spyOn,replaceProperty}"), Globs("mockRestore restoreAllMocks restore")),
        (Globs("vi.stubGlobal"), Globs("unstubAllGlobals")),
        (Globs("vi.stubEnv"), Globs("unstubAllEnvs")),
        (Globs("{vi,jest}.useFakeTimers vi.setSystemTime"), Globs("useRealTimers")),
        (Globs("sinon.{stub,replace,useFakeTimers}"), Globs("restore")),
    ),
    cleanups=Globs("{*.,}{onTestFinished,teardown} t.after"),
    views=Globs("Object.getPrototypeOf Reflect.get"),
    shared=Globs(
        "require import process.env *.{__proto__,constructor} *.task.{suite,file}",
        "this.{test,currentTest,runnable,parent}",
    ),
    private=Globs("window document console undefined module exports"),
)

_OBSERVERS = Globs(
    "String Number Boolean BigInt Symbol Date Array.isArray Object.{keys,values,entries,is,hasOwn}",
    "JSON.* Math.* *.{includes,startsWith,endsWith,toString,toUpperCase,toLowerCase,trim,has}",
    "*.{join,split,slice,at,indexOf}",
)

JAVASCRIPT = Language(
    name="JavaScript",
    grammar=syntax.JAVASCRIPT,
    runners=(JEST, VITEST, NODE, AVA, MOCHA, PLAYWRIGHT),
    hazards=HAZARDS,
    imports=syntax.imports,
    locate=syntax.locate,
    hides=syntax.hides,
    libraries=Globs(
        "assert assert/* buffer child_process crypto events fs fs/* http https net os path process",
        "stream stream/* timers/* url util zlib chai sinon react @playwright/test bun:test",
    ),
    directory_files=Globs("package.json tsconfig.json {jest,vitest,vite,playwright}.config.*"),
    reserved=Globs("mocha{Hooks,Global*} require module exports undefined"),
    constructors=Globs("constructor"),
    reflection=Globs("eval Function"),
    selves=Globs("this"),
    location_words=Globs("__dirname __filename meta"),
    naming_words=Globs("currentTestName toHaveScreenshot"),
    type_checks=r"\b(expect(Type\w*|Error|Assignable)|assert(Type|Equal)|Expect<)|@ts-expect-error",
    observers=_OBSERVERS,
    pure=_OBSERVERS
    + Globs(
        "Map Set WeakMap WeakSet RegExp URL URLSearchParams *Error *Array Text{En,De}coder",
        "encodeURI* btoa atob Object.{fromEntries,freeze} String.raw {Buffer,Array}.from",
        "path.* url.{URL,fileURLToPath,pathToFileURL} fs.{readFileSync,existsSync,readdirSync}",
        "os.* require.resolve module.createRequire Symbol.for *.{concat,repeat,replace,replaceAll}",
    ),
    loops=Globs("forEach map flatMap filter find some every"),
)
TYPESCRIPT = JAVASCRIPT.but(grammar=syntax.TYPESCRIPT)
TSX = JAVASCRIPT.but(grammar=syntax.TSX)
