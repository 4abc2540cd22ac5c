; What applies to the whole assembly.
((global_attribute) @steers (#not-match? @steers "^\\[assembly: *(InternalsVisibleTo|SuppressMessage)\\([^\\]]*\\)\\]$"))
(using_directive "global" "static") @steers
(using_directive "global" name: (_)) @steers
((attribute name: (_) @_name) @steers
  (#match? @_name "\\b(ModuleInitializer|SetUpFixture|(Assembly|GlobalTest)(Initialize|Cleanup))(Attribute)?$"))
; Unlike a plain `using` at the top, these can win over what old code names now.
((using_directive "static" (_) @_name .) @steers_file (#not-match? @_name "^(System|Xunit|NUnit)\\."))
((declaration_list (using_directive (_) @_name .) @steers_file) (#not-match? @_name "^System\\b"))
((file_scoped_namespace_declaration (using_directive (_) @_name .) @steers_file) (#not-match? @_name "^System\\b"))
; Another spelling of a name, and a directive that was not shown to the grammar as a comment.
((identifier) @steers (#match? @steers "^@[A-Z]"))
[(preproc_if) (preproc_else) (preproc_endif) (preproc_invalid)] @steers

(file_scoped_namespace_declaration name: (_) @package)
(class_declaration name: (_) @shared)
(record_declaration name: (_) @shared)
(struct_declaration name: (_) @shared)
(interface_declaration name: (_) @shared)
(enum_declaration name: (_) @shared)
(delegate_declaration name: (_) @shared)
((class_declaration (modifier) @_partial body: (_ (method_declaration name: (_) @member)))
  (#eq? @_partial "partial"))
((method_declaration name: (_) @extension parameters: (_ . (parameter (modifier) @_this)))
  (#eq? @_this "this"))
