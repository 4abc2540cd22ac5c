[(begin_block) (end_block)] @steers
; Outside any class or group, these act on every object.
(program [(alias) (undef)] @steers)
((program (call !receiver method: (_) @steers))
  (#any-of? @steers "include" "extend" "prepend" "define_method" "alias_method"))
; RSpec: `it "...", :focus` and `focus: true`
((call method: (_) @_name arguments: (_ [(simple_symbol) @steers (pair key: (_) @steers) (hash (pair key: (_) @steers))]))
  (#match? @_name "^(it|specify|example|scenario|describe|context|feature)$")
  (#match? @steers "^\\W*focus\\W*$"))
; Loading these changes how every test runs.
((call method: (_) @_name arguments: (_ . (string) @steers))
  (#eq? @_name "require")
  (#match? @steers "^.minitest/(hell|focus|skip|excludes|retry)"))
; After a variable, `a /b/` divides and `a <<B` shifts.
(call !receiver method: (identifier) @command
  arguments: (argument_list . [(regex) (heredoc_beginning) (string) (string_array) (character)]) @_given
  (#match? @_given "^[/<%?]"))

(class name: (_) @reopened)
(module name: (_) @reopened)
(assignment left: (constant) @shared)
(left_assignment_list (constant) @shared)
((call method: (_) @_name arguments: (_ . [(string) (simple_symbol)] @shared))
  (#match? @_name "^(shared_(examples|examples_for|context)|define|matcher)$"))
(singleton_class) @anonymous
((call method: (_) @_name block: (_) @anonymous) (#match? @_name "^(new|define|\\w+_(eval|exec))$"))
(method name: (_) @member)
(singleton_method object: (self) name: (_) @member)
(alias name: (_) @member)
((call !receiver method: (_) @_name arguments: (_ . (simple_symbol) @member))
  (#any-of? @_name "let" "define_method" "alias_method"))
