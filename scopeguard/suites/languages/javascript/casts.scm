(type_assertion (_) (_) @inner) @is.wrapper
