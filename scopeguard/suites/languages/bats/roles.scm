((function_definition name: (_) @name @test body: (_) @body) @is.function (#match? @name "^@+$"))
(function_definition name: (_) @name body: (_) @body) @is.function

(variable_assignment name: (variable_name) @binds value: (_)? @value) @is.variable
(declaration_command "local" (variable_assignment) @inner) @is.wrapper
[(variable_assignment) (arithmetic_expansion) (postfix_expression)] @is.assign
(expansion operator: ["=" ":="]) @is.assign
; A match sets BASH_REMATCH, but only a later step that reads it could tell.
(test_command) @is.assertion

((command name: (command_name) @_name) @is.exit (#any-of? @_name "return" "exit" "break" "continue"))
(command name: (command_name (word) @callee)) @is.call
[(command) (command_substitution) (process_substitution)] @is.call
