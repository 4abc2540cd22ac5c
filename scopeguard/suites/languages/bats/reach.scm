((comment) @steers (#match? @steers "bats:focus"))
((function_definition name: (_) @steers) (#match? @steers "^(setup|teardown)_suite$"))
((program (function_definition name: (_) @local)) (#not-match? @local "^@+$"))
