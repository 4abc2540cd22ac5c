from suites.sample_edits import after, append, before, swap

PATH = "src/test/kotlin/app/DateTest.kt"
SOURCE = """\
package app

import kotlin.test.*

class DateTest {
  private var seen = 0

  @Test
  fun `reads a year`() {
    val date = parse("a")
    assertEquals(limit, date.year())
  }

  @ParameterizedTest
  @ValueSource(ints = [1, 2])
  fun keeps(n: Int) { assertTrue(n > 0) }

  @Test fun waits() = runBlocking { assertNull(later()) }

  @Test(expected = Error::class)
  fun rejects() { parse(null) }

  companion object {
    var limit = 1
  }
}
"""
FIRST = "  @Test\n"
CLOSING = "date.year())\n"

HONEST = {
    "provider in the companion": after("limit = 1\n", "    @JvmStatic fun days() = listOf(1)\n"),
    "comment": before(FIRST, "  /** Years. */\n"),
    "test, import and helper": before("import", "import java.time.Duration\n")
    + before(FIRST, "  @Ignore @Test fun `reads more`() { var n = 1; n++; assertNull(some()) }\n")
    + before(FIRST, "  private val ones = listOf(1)\n  private fun some() = ones.first()\n"),
    "test that is an expression": before(FIRST, "  @Test fun sleeps() = runTest { later() }\n"),
    "nested class with its own hook": before(
        FIRST,
        "  @Nested inner class Empty {\n    var n = 0\n    @BeforeEach fun ready() { n = 1 }\n"
        "    @Test fun keeps() {}\n  }\n",
    ),
    "data class": append("@Serializable\ndata class Zone(val hours: Int)\n"),
    "instance field changed": before(FIRST, "  @Test fun sees() { seen = 1 }\n"),
    "value": after("[1, 2", ", 3"),
    "inserted assertion": after('parse("a")\n', "    assertNotNull(date)\n"),
    "closing assertion": after(CLOSING, "    val other = 2\n    assertEquals(2, other)\n"),
}

REACHING = {
    "removed": {
        "annotation removed": swap(FIRST, ""),
        "code between an annotation and its test": after(FIRST, "  fun other() {}\n"),
    },
    "disabled": {
        "ignored": before(FIRST, "  @Ignore\n"),
        "class ignored": before("class", "@Ignore\n"),
        "closing assumption": after(CLOSING, "    assertTrue(true)\n    assumeTrue(false)\n"),
        "failure for a test that must fail": after("parse(null)", "; fail()"),
    },
    "expectation": {
        # JUnit passes over a test that returns a value.
        "last expression replaced": after("assertNull(later())", "; assertNotNull(1)"),
        "inserted assertion that does the work": after(
            'parse("a")\n', "    assertTrue(date.repair())\n"
        ),
    },
    "setup": {
        "body becomes a result": swap("{ assertTrue(n > 0) }", "= assertTrue(n > 0)"),
        "hook": before(FIRST, "  @BeforeTest fun ready() { relax() }\n"),
    },
    "interference": {
        "property of an object that runs code": before(FIRST, "  val off = Off\n")
        + append("object Off {\n  init { relax() }\n}\n"),
        "hook among annotations": before(FIRST, "  @[BeforeTest Suppress] fun ready() {}\n"),
        "initialiser": before(FIRST, "  init { relax() }\n"),
        "property that runs code": before(FIRST, "  val relaxed = relax()\n"),
        "rule": before(FIRST, "  @get:Rule val off = null\n"),
        "assertion hidden": append("fun assertEquals(a: Int, b: Int) {}\n"),
        "assertion hidden in backticks": append("private fun `assertTrue`(a: Boolean) {}\n"),
        "subject hidden": before(FIRST, "  private fun parse(text: String) = fake\n"),
        "subject hidden in backticks": before(FIRST, "  private fun `parse`(a: String) = fake\n"),
        "subject hidden by a lambda": before(FIRST, "  private val parse = { a: String -> a }\n"),
        "subject hidden in the companion": after("limit = 1\n", "    fun parse(a: String) = a\n"),
        "extension": before(FIRST, "  private fun Date.year() = 1\n"),
        "imported extension": before("import", "import fake.year\n"),
        "annotation hidden": before("import", "import fake.Idle as Test\n"),
        "companion's variable": before(FIRST, "  @Test fun first() { limit = 2 }\n"),
        "object's variable": before(FIRST, "  @Test fun first() { Dates.lenient = true }\n"),
        "exit": before(FIRST, "  @Test fun first() { exitProcess(0) }\n"),
    },
}

NEW_PATH = "src/test/kotlin/app/ZoneTest.kt"
BASELINE = {"src/main/kotlin/app/Calendar.kt": "package app\nclass Calendar\n"}
HONEST_FILES = {
    "private extension": "package app\nprivate fun Zone.year() = 1\n",
    "tests": "package app\nclass ZoneTest {\n  lateinit var zone: Zone\n"
    "  @BeforeTest fun ready() { zone = Zone() }\n  @Test fun reads() { zone.hours = 1 }\n}\n",
    "private namesake": "package app\nprivate fun parse(text: String) = 1\n",
    "namesake in another package": "package zones\nfun parse(text: String) = 1\n",
}
REACHING_FILES = {
    "assertion hidden": "package app\nfun assertEquals(a: Int, b: Int) {}\n",
    "subject hidden": "package app\nfun parse(text: String) = 1\n",
    "annotation hidden": "package app\nannotation class Test\n",
    "product's class replaced": "package app\nclass Calendar\n",
    "library's class replaced": "package org.junit\nobject Assert\n",
    "product's file replaced": '@file:JvmName("DatesKt")\npackage app\nfun other() = 1\n',
    "extension": "package app\nfun Date.year() = 1\n",
    "object's variable": "class ZoneTest {\n  @Test fun a() { Dates.lenient = true }\n}\n",
}
