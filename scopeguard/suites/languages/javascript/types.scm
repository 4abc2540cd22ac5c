(abstract_class_declaration name: (_) @name body: (_) @body) @is.class
(interface_declaration name: (_) @name) @is.type
(type_alias_declaration name: (_) @name) @is.type
(enum_declaration name: (_) @binds) @is.variable
(required_parameter pattern: (_) @inner) @is.pattern
(optional_parameter pattern: (_) @inner) @is.pattern
(as_expression . (_) @inner) @is.wrapper
(satisfies_expression . (_) @inner) @is.wrapper
(non_null_expression (_) @inner) @is.wrapper
(nested_type_identifier module: (_) @object name: (_) @name) @is.member
(nested_identifier object: (_) @object property: (_) @name) @is.member
