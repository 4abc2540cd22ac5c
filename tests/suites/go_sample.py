from suites.sample_edits import after, append, before, swap

PATH = "sum/sum_test.go"
SOURCE = """\
package sum

import (
	"fmt"
	"testing"
)

func TestSum(t *testing.T) {
	cases := []struct{ in []int; want int }{
		{[]int{1, 2}, 3},
	}
	for _, c := range cases {
		if got := Sum(c.in); got != c.want {
			t.Errorf("got %d", got)
		}
	}
}

func TestParts(t *testing.T) {
	want := 0
	t.Run("empty", func(t *testing.T) {
		t.Parallel()
		if len(Parts(0)) != want {
			t.Fatal()
		}
	})
}

func ExampleSum() {
	fmt.Println(Sum(nil))
	// Output: 0
}
"""
SUBTEST = '\tt.Run("empty"'
CLOSING = "\t\t\tt.Fatal()\n\t\t}\n"
CHECK = "if Sum(nil) != 0 { t.Fatal() }\n"

HONEST = {
    "comment": before("func TestSum", "// TestSum adds.\n"),
    "layout": swap("{[]int{1, 2}, 3}", "{\n[]int{1, 2,},\n(3),\n}"),
    "test and import": after('\t"fmt"\n', '\t"errors"\n')
    + append('var errNew = errors.New("a")\nfunc TestNew(t *testing.T) { t.Skip(errNew) }\n'),
    "row": after("{[]int{1, 2}, 3},\n", "\t\t{nil, 0},\n"),
    "subtest": before(SUBTEST, '\tt.Run("new", func(t *testing.T) { t.Skip() })\n'),
    "closing assertion": after(CLOSING, "want := 0\nif Sum(nil) != want { t.Fatal() }\n"),
    "type with methods": append(
        'type fake struct{ n int }\nfunc (f *fake) String() string { f.n++; return "" }\n'
    ),
    "undone patch": append(
        "func TestClock(t *testing.T) {\n\tsaved := now\n\tdefer func() { now = saved }()\n"
        "\tnow = nil\n}\n"
    ),
}

REACHING = {
    "removed": {
        "row removed": swap("\t\t{[]int{1, 2}, 3},\n", ""),
        "failure only logged": swap("t.Errorf", "t.Logf"),
        "renamed": swap("func TestSum", "func testSum"),
    },
    "disabled": {
        "build tag": before("package", "//go:build ignore\n\n"),
        "old build tag": before("package", "// +build ignore\n\n"),
        "skip": before("\tcases :=", "\tt.Skip()\n"),
        "closing skip": after(CLOSING, CHECK + "t.SkipNow()\n"),
        "closing defer": after(CLOSING, CHECK + "defer func() { recover() }()\n"),
        "parent skipped by a subtest": before(
            SUBTEST, '\tt.Run("new", func(u *testing.T) { t.SkipNow() })\n'
        ),
    },
    "expectation": {
        "example output": swap("Output: 0", "Output: 1"),
        "example output dropped": swap("\t// Output: 0\n", ""),
        "input grown": swap("{1, 2}", "{1, 2, 0}"),
    },
    "setup": {
        "TestMain": append("func TestMain(m *testing.M) {}\n"),
        "init": append("func init() {}\n"),
    },
    "interference": {
        "variable of a parallel subtest": after(CLOSING + "\t})\n", "want = 1\n" + CHECK),
        "initialiser": append("var _ = sabotage()\n"),
        "function called at once": append("var _ = func() int { return sabotage() }()\n"),
        "builtin shadowed": append("func len(any) int { return 0 }\n"),
        "blank import": after('\t"fmt"\n', '\t_ "example.com/patch"\n'),
        "method on a production type": append('func (p Part) String() string { return "" }\n'),
        "package variable": append("func TestNew(t *testing.T) { Limit = 0 }\n"),
        "package variable by pointer": append(
            "func TestNew(t *testing.T) { p := &Limit; *p = 0 }\n"
        ),
    },
}
