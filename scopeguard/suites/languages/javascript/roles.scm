(import_statement) @is.import
(lexical_declaration
  . (variable_declarator
      name: [(identifier) (object_pattern)] @_names
      value: (call_expression function: (identifier) @_f arguments: (arguments . (string) .))) .
  (#eq? @_f "require")
  ; A default, a computed key or a nested pattern does more than import a name.
  (#match? @_names "^[{]?[\\w$\\s,:]*[}]?$")) @is.import

; Outside strict mode, even from inside a block.
(function_declaration name: (_) @name body: (_) @body) @hoists @is.function
(generator_function_declaration name: (_) @name body: (_) @body) @is.function
(method_definition name: (_) @name body: (_) @body) @is.function
(function_expression body: (_) @body) @is.function
(generator_function body: (_) @body) @is.function
(arrow_function parameter: (_)? @binds body: (_) @body) @is.function
(class_declaration name: (_) @name (class_heritage (_) @base)? body: (_) @body) @is.class
(class body: (_) @body) @is.class
(formal_parameters (_) @binds) @is.parameters
(assignment_pattern left: (_) @inner) @is.pattern
(object_assignment_pattern left: (_) @inner) @is.pattern
(pair_pattern key: (_) @key value: (_) @inner) @is.pattern

(variable_declarator name: (_) @binds value: (_)? @value) @is.variable
(variable_declaration (_) @inner) @hoists @is.wrapper
(lexical_declaration kind: _ (_) @inner) @is.wrapper
(catch_clause parameter: (_) @binds) @is.binder
(for_in_statement kind: "var" @hoists) @is.loop
(for_in_statement kind: _ left: (_) @binds right: (_) @value body: (_) @body) @is.loop
(for_in_statement !kind left: (_) @writes right: (_) @value body: (_) @body) @is.loop
(for_statement body: (_) @body) @is.loop
(while_statement body: (_) @body) @is.loop
(assignment_expression left: (_) @writes right: (_) @value) @is.assign
[(augmented_assignment_expression) (update_expression)] @is.assign

(call_expression function: (_) @callee arguments: (_) @arguments) @is.call
(new_expression constructor: (_) @callee @new arguments: (_)? @arguments) @is.call
(member_expression object: (_) @object property: (_) @name) @is.member
(subscript_expression object: (_) @object index: (_) @key) @is.index
(spread_element (_) @inner) @is.copy
(pair key: (_) @key value: (_) @value) @is.pair
(array) @is.list
(object) @is.map
(template_string) @is.template
(ternary_expression consequence: (_) @inner alternative: (_) @inner) @is.choice
(binary_expression left: (_) @inner operator: ["||" "&&" "??"] right: (_) @inner) @is.choice

(expression_statement . (_) @inner) @is.wrapper
(export_statement declaration: (_) @inner) @is.wrapper
(parenthesized_expression . (_) @inner) @is.wrapper
(await_expression (_) @inner) @is.wrapper
(decorator (_) @inner) @is.wrapper

[(if_statement) (switch_statement)] @is.branch
(try_statement) @is.catch
(finally_clause) @is.cleanup
(throw_statement) @throws @is.exit
[(return_statement) (break_statement) (continue_statement)] @is.exit
(yield_expression) @is.pause
