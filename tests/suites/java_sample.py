from suites.sample_edits import after, before, swap

PATH = "src/test/java/SortTest.java"
SOURCE = """\
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;

class SortTest {
  static int limit = 1;

  @Test
  void sorts() {
    assertEquals(limit, Sort.first(new int[] {2, 1}));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void keeps(int n) { assertTrue(n > 0); }

  static Stream<Arguments> pairs() { return Stream.of(Arguments.of(1, 2)); }

  @Test(expected = Error.class)
  public void rejects() { Sort.first(null); }
}
"""
FIRST = "  @Test\n"
CLOSING = "{2, 1}));\n"

HONEST = {
    "comment": before(FIRST, "  /** Sorts. */\n"),
    "test, import and helper": before("class", "import java.util.List;\n")
    + before(FIRST, "  @Disabled @Test void more() { int n = 1; n++; assertNull(some()); }\n")
    + before(
        FIRST,
        "  private static final List<Integer> ONE = List.of(1);\n"
        "  private Object some() { return ONE; }\n",
    ),
    "nested class with its own hook": before(
        FIRST,
        "  @Nested class Empty { int n; @BeforeEach void ready() { n = 1; }\n"
        "    @Test void sorts() {} }\n",
    ),
    "test named like a variable": before(FIRST, "  @Test void limit() {}\n"),
    "value": after("ints = {1, 2", ", 3"),
    "arguments": after("Arguments.of(1, 2)", ", Arguments.of(3, 4)"),
    "closing assertion": after(CLOSING, "    int other = 2;\n    assertEquals(2, other);\n"),
}

REACHING = {
    "removed": {
        "annotation removed": swap(FIRST, ""),
    },
    "disabled": {
        "disabled": before(FIRST, "  @Disabled\n"),
        "class disabled": before("class", "@Disabled\n"),
        "hook": before(FIRST, "  @BeforeEach void ready() { assumeTrue(false); }\n"),
        "constructor": before(FIRST, "  SortTest() { assumeTrue(false); }\n"),
        "closing assumption": after(CLOSING, "    assertTrue(true);\n    assumeTrue(false);\n"),
        "failure for a test that must fail": after("Sort.first(null);", " fail();"),
    },
    "expectation": {
        "input grown": after("{2, 1", ", 0"),
    },
    "interference": {
        "rule": before(FIRST, "  @RegisterExtension static Object off = null;\n"),
        "assertion shadowed": before(FIRST, "  static void assertEquals(int a, int b) {}\n"),
        "subject shadowed": before(FIRST, "  static class Sort {}\n"),
        "annotation shadowed": before("class", "import fake.Test;\n"),
        "initialiser": before(FIRST, "  static { limit = 2; }\n"),
        "field that calls an old one": before(FIRST, "  int n = sorter.reset();\n"),
        "field that runs code": before(FIRST, "  int n = sabotage();\n"),
        "static field": before(FIRST, "  @Test void first() { limit = 2; }\n"),
        "exit": before(FIRST, "  @Test void first() { System.exit(0); }\n"),
    },
    "unread": {
        "code behind an escape": before(FIRST, "  // \\u000a @Disabled\n"),
    },
}
