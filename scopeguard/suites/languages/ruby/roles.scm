((call !receiver method: (identifier) @_name arguments: (argument_list . (string . (string_content) .) @source .) !block) @is.import
  (#any-of? @_name "require" "require_relative"))

(method name: (_) @name body: (_)? @body) @is.function
(singleton_method object: (self) @static name: (_) @name body: (_)? @body) @is.function
(do_block body: (_)? @body) @is.function
(block body: (_)? @body) @is.function
(lambda body: (_) @body) @is.function
; `let` defines a method. Its name is a symbol, so it is reach.scm that looks for namesakes.
((call !receiver method: (identifier) @_name @label arguments: (_ . (simple_symbol) .) block: (_) @body) @is.function
  (#eq? @_name "let"))
; A module is opened again and again, so opening it binds no name.
(module name: (_) @base @mixin @static body: (_)? @body) @is.class
(class name: (_) @name @static body: (_)? @body) @is.class
(class superclass: (superclass (_) @base)) @is.class
[(method_parameters (_) @binds) (block_parameters (_) @binds) (lambda_parameters (_) @binds)] @is.parameters
[(optional_parameter name: (_) @inner) (keyword_parameter name: (_) @inner)] @is.pattern

(assignment left: [(identifier) (left_assignment_list)] @binds @outward right: (_) @value) @is.variable
(assignment left: (constant) @binds right: (_) @value) @is.variable
(assignment left: (_) @writes right: (_) @value) @is.assign
(operator_assignment) @is.assign
(binary left: (_) @inner operator: "<<") @is.copy
(exception_variable (identifier) @binds) @is.binder
(for pattern: [(identifier) (left_assignment_list)] @binds value: (in (_) @value) body: (_) @body) @is.loop

(call receiver: (_)? @object method: (_) @name) @is.call
(call arguments: (_) @arguments) @is.call
(call block: (_) @callback) @is.call
; A method is taken to run its block, as `Class.new` does.
(call receiver: (_) method: (_) block: (_) @runs) @is.call
((call method: (_) @mixin) @is.call (#match? @mixin "^shared_(examples|context)"))
; These call the method that they are given. Only a predicate is taken to change nothing.
((call method: (_) @_name arguments: (_ (simple_symbol) @lazy)) @is.call
  (#match? @_name "^((must|wont)_be|(assert|refute)_(operator|predicate|send))$")
  (#not-match? @lazy "(\\?|:[<>=!]=?)$"))
[(subshell) (call)] @is.call
(scope_resolution scope: (_) @object name: (_) @name) @is.member
(element_reference object: (_) @object . (_)? @key) @is.index
(pair key: (_) @key value: (_)? @value) @is.pair
[(array) (string_array) (symbol_array)] @is.list
(hash) @is.map
(conditional consequence: (_) @inner alternative: (_) @inner) @is.choice
(binary left: (_) @inner operator: ["||" "&&" "or" "and"] right: (_) @inner) @is.choice

(scope_resolution !scope name: (_) @inner) @is.wrapper
(parenthesized_statements . (_) @inner .) @is.wrapper
(if_modifier body: (call block: (_)) @inner) @is.wrapper
(unless_modifier body: (call block: (_)) @inner) @is.wrapper

[(if consequence: (_)) (unless consequence: (_))] @is.branch
[(begin) (rescue_modifier) (super)] @is.effect
; A named group assigns to the variable of its name.
((binary left: (regex) @_pattern operator: "=~") @is.effect (#match? @_pattern "\\(\\?[<']"))
(ensure) @is.cleanup
(yield) @is.pause
[(return) (break) (next) (redo) (retry) (rescue)] @is.exit
