(package_header (qualified_identifier) @package)
; Two files with one `JvmName` are one class, and only one of them is loaded.
((file_annotation) @steers (#match? @steers "\\bJvmName\\b"))

((source_file (class_declaration name: (_) @shared) @_it) (#not-match? @_it "^private\\b"))
((source_file (object_declaration name: (_) @shared) @_it) (#not-match? @_it "^private\\b"))
((source_file (function_declaration name: (_) @shared) @_it) (#not-match? @_it "^private\\b"))
((source_file (property_declaration (variable_declaration . (_) @shared)) @_it) (#not-match? @_it "^private\\b"))
(source_file (type_alias type: (_) @shared))

(function_declaration [(user_type) (nullable_type) (parenthesized_type)] name: (_) @extension)
(property_declaration [(user_type) (nullable_type) (parenthesized_type)] (variable_declaration . (_) @extension))
((import (qualified_identifier (identifier) @extension .) @_from .)
  (#match? @extension "^[a-z]")
  (#not-match? @_from "^(java|kotlinx?|org\\.(junit|assertj|mockito)|assertk|io\\.(kotest|mockk))\\."))
(import (qualified_identifier) . (identifier) @extension)
; Old code calls an operator without naming it.
(function_declaration (modifiers (function_modifier "operator") @steers) [(user_type) (nullable_type)] name: (_))
