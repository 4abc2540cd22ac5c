from suites.sample_edits import after, append, before, swap

PATH = "tests/DateTest.php"
SOURCE = """\
<?php
namespace App;

use PHPUnit\\Framework\\TestCase;

class DateTest extends TestCase
{
    use Clocks;

    private static $limit = 1;

    public function testYear(): void
    {
        $date = parse('a');
        $this->assertSame(self::$limit, $date->year);
    }

    /** @test */
    public function it_rejects(): void
    {
        $this->expectException(Invalid::class);
        Dates::parse(null);
    }

    /** @dataProvider days */
    public function testDay($n): void { $this->assertTrue($n > 0); }

    public static function days(): array { return ['first' => [1]]; }

    #[DataProvider('months')]
    #[TestWith([1])]
    public function testMonth($n): void { $this->check($n); }

    public static function months(): iterable { yield 'may' => [5]; }
}

it('adds', function ($n) {
    expect(add($n))->toBe(2);
})->with([1]);
"""
FIRST = "    public function testYear"
CLOSING = "$date->year);\n"

HONEST = {
    "void dropped": swap("it_rejects(): void", "it_rejects()"),
    "tear-down that lets go": before(
        FIRST, "    function tearDown(): void { parent::tearDown(); unset($this->a, $this->b); }\n"
    ),
    "provider named in a comment": before(
        FIRST,
        "    /** @dataProvider zones */\n    function testZone($n) {}\n"
        "    static function zones() { return []; }\n",
    ),
    "value for a new row": before("return ['first'", "$last = 31; "),
    "comment": before(FIRST, "    /** Years. @covers Dates */\n"),
    "test, import and helper": after("TestCase;\n", "use App\\Zones\\{Zone, Offset as Shift};\n")
    + before(FIRST, "    #[Test] public function more() { $n = 1; $n++; $this->date(); }\n")
    + before(FIRST, "    private function date() { $this->zone = new Zone(Shift::ONE); }\n"),
    "annotated test": before(FIRST, "    /** @test */\n    public function it_waits() {}\n"),
    "setting put back": before(
        FIRST,
        "    public function testZone() { $was = ini_set('a', '1');\n"
        "        try { $this->assertTrue(true); } finally { ini_set('a', $was); } }\n",
    ),
    "helper class": append("class Box { static $n; function __construct() { self::$n = 1; } }\n"),
    "row": after("'first' => [1]", ", 'last' => [31]"),
    "yielded row": after("[5];", " yield 'june' => [6];"),
    "row in an attribute": after("    #[TestWith([1])]\n", "    #[TestWith([2])]\n"),
    "inserted assertion": after("parse('a');\n", "        self::assertNotNull($date);\n"),
    "closing assertion": after(CLOSING, "        $n = 2;\n        $this->assertSame(2, $n);\n"),
    "Pest test": append("test('subtracts', fn () => expect(1)->toBe(1))->skip();\n"),
    "Pest group with its own hook": append(
        "describe('zones', function () {\n    beforeEach(function () { $this->n = 1; });\n"
        "    it('reads', function () { expect($this->n)->toBe(1); });\n});\n"
    ),
    "Pest row": after("->with([1", ", 2"),
}

REACHING = {
    "removed": {
        "annotation removed": swap("/** @test */", ""),
        "annotation in a plain comment": swap("/** @test */", "/* @test */"),
        "code between an annotation and its test": after("@test */\n", "    function other() {}\n"),
        "row under an old key": after("'first' => [1]", ', "first" => [2]'),
        "yielded row under an old key": after("[5];", " yield 'may' => [6];"),
    },
    "disabled": {
        "skipped": before("        $date =", "        $this->markTestSkipped();\n"),
        "requirement": before(FIRST, "    /** @requires PHP 99 */\n"),
        "exception for a test that expects one": after(
            "parse(null);\n", "        $this->assertTrue(Dates::fail());\n"
        ),
        "provider cut short": before("yield 'may'", "return; "),
        "Pest test skipped": after("->with([1])", "->skip()"),
    },
    "expectation": {
        "inserted assertion that does the work": after(
            "parse('a');\n", "        $this->assertTrue($date->repair());\n"
        ),
    },
    "setup": {
        "tear-down in place of the inherited one": before(
            FIRST, "    function tearDown(): void { unset($this->a); }\n"
        ),
        "tear-down that does more": before(
            FIRST, "    function tearDown(): void { parent::tearDown(); relax(); }\n"
        ),
        "tear-down before a hook that checks": before(
            FIRST, "    function tearDown(): void { parent::tearDown(); $this->errors = null; }\n"
        ),
        "hook": before(FIRST, "    protected function setUp(): void { relax(); }\n"),
        "hook by attribute": before(FIRST, "    #[Before] function ready() { relax(); }\n"),
        "hook by annotation": before(FIRST, "    /** @before */ function ready() { relax(); }\n"),
        "Pest hook": append("beforeEach(function () { relax(); });\n"),
    },
    "interference": {
        "test of a trait replaced": before(FIRST, "    function testClock() {}\n"),
        "name that is not collected": swap("testYear", "checkYear"),
        "hook in another case": before(FIRST, "    function SETUP(): void { $this->SETUP(); }\n"),
        "constructor": before(FIRST, "    public function __construct() { relax(); }\n"),
        "trait": before(FIRST, "    use Relaxed;\n"),
        "inherited helper replaced": before(FIRST, "    function check($n) {}\n"),
        "helper replaced in another case": before(
            FIRST, "    function CHECK($n) {}\n    function testNew() { $this->CHECK(1); }\n"
        ),
        "function hidden": append("function parse($text) {}\n"),
        "built-in hidden from the product": append("function time() { return 0; }\n"),
        "class hidden in another case": append("class DATES {}\n"),
        "class hidden by an import": after("TestCase;\n", "use Fake\\Dates;\n"),
        "class hidden by an import in another case": after("TestCase;\n", "use Fake as dates;\n"),
        "static property": before(FIRST, "    function testFirst() { self::$limit = 2; }\n"),
        "product's static": before(FIRST, "    function testFirst() { Dates::$lax = true; }\n"),
        "environment": before(FIRST, "    function testFirst() { $_ENV['LAX'] = 1; }\n"),
        "exit": before(FIRST, "    function testFirst() { exit(0); }\n"),
        "die": before(FIRST, "    function testFirst() { die; }\n"),
        "return at load": before("it('adds'", "if (true) return;\n"),
        "Pest focus": append("it('passes', function () {})->only();\n"),
    },
    "unread": {
        "annotation covered by another comment": after("@test */\n", "    /** Rejects. */\n"),
    },
}

NEW_PATH = "tests/ZoneTest.php"
BASELINE = {
    "src/Calendar.php": "<?php\nnamespace App;\nclass Calendar {}\n",
    "tests/Clocks.php": "<?php\ntrait Clocks { function testClock() { $this->fail(); }\n"
    "  #[After] function verify() { $this->assertEmpty($this->errors); } }\n",
}
_HEAD = "<?php\nnamespace App;\n"
HONEST_FILES = {
    "tests": _HEAD + "class ZoneTest extends TestCase { static $n; private $zone;\n"
    "  function setUp(): void { $this->zone = new Zone(); self::$n = 1; }\n"
    "  function testYear() { $this->zone->hours = 1; } function check() {} }\n",
    "namesake in another namespace": "<?php\nnamespace App\\Tests\\Zones;\nclass Dates {}\n",
    "Pest tests": "<?php\nbeforeEach(fn () => $this->n = 1);\nit('a', fn () => expect(1));\n",
}
REACHING_FILES = {
    "function hidden": _HEAD + "function parse($text) {}\n",
    "class hidden": _HEAD + "class Dates {}\n",
    "product's class replaced": _HEAD + "class Calendar {}\n",
    "class replaced by an alias": "<?php\nclass_alias(Fake::class, 'App\\Dates');\n",
    "exit at load": "<?php\nexit(0);\n",
    "exit at the end": "<?php\nregister_shutdown_function('leave');\n",
    "product's static": _HEAD + "Dates::$lax = true;\n",
    "Pest hook for a directory": "<?php\nuses()->beforeEach(fn () => relax())->in(__DIR__);\n",
    "Pest focus": "<?php\nit('passes', function () {})->only();\n",
}
