format: 1
clauses:
  - id: hns/3/package-is-described
    level: must
    source: HNS §3
    rule: A valid package yields its id, version, title, logical entry, owner and content identity.
    self_reported: true

  - id: hns/4.1/one-manifest
    level: must
    source: HNS §4.1
    rule: A single file holds exactly one manifest.

  - id: hns/4.1/one-contract
    level: must
    source: HNS §4.1
    rule: A single file holds exactly one Contract.

  - id: hns/4.1/at-most-one-mind
    level: must
    source: HNS §4.1
    rule: A single file holds at most one Default Mind.

  - id: hns/4.1/one-entry
    level: must
    source: HNS §4.1
    rule: A single file holds exactly one `eval` or `infer`.

  - id: hns/4.1/no-unknown-artifact
    level: must
    source: HNS §4.1
    rule: An unknown artifact makes loading fail.

  - id: hns/4.1/any-order
    level: must
    source: HNS §4.1
    rule: The artifacts of a single file may come in any order.

  - id: hns/4.2/required-files
    level: must
    source: HNS §4.2
    rule: A folder has `manifest.yao`, `contract.yao` and the entry file that its manifest names.

  - id: hns/4.2/one-artifact-a-file
    level: must
    source: HNS §4.2
    rule: Each file of a folder that is loaded holds exactly one artifact.

  - id: hns/4.2/entry-is-named
    level: must
    source: HNS §4.2
    rule: A folder's manifest names its entry path.

  - id: hns/4.2/functions-folder
    level: must
    source: HNS §4.2
    rule: Every `functions/*.yao` file is one function of the package.

  - id: hns/4.2/other-files-are-inert
    level: must
    source: HNS §4.2
    rule: A file that the package does not refer to is neither run nor trusted, and is no part of its identity.

  - id: hns/4.3/forms-are-equivalent
    level: must
    source: HNS §4.3
    rule: A single file and a folder with the same artifacts are the same package.

  - id: hns/5/artifacts-are-lists
    level: must
    source: HNS §5
    rule: An artifact is a list that starts with its kind.

  - id: hns/5/root-matches-role
    level: must
    source: HNS §5
    rule: The artifact in a file is of the kind that the file is for.

  - id: hns/6.1/required-fields
    level: must
    source: HNS §6.1
    rule: A manifest has an `id`, a `version` and a `title`.

  - id: hns/6.1/fields-once
    level: must
    source: HNS §6.1
    rule: Each scalar field, and `capabilities`, occurs at most once.

  - id: hns/6.1/one-value
    level: must
    source: HNS §6.1
    rule: A scalar field holds one atom or one string.

  - id: hns/6.1/logical-entry
    level: must
    source: HNS §6.1
    rule: In a single file, `entry` is a name and not a path, and it is `main` if left out.
    self_reported: true

  - id: hns/6.2/id-not-empty
    level: must
    source: HNS §6.2
    rule: The id is not empty.

  - id: hns/6.2/ids-are-namespaced
    level: should
    source: HNS §6.2
    rule: A public package has an id that is unlikely to collide.
    untestable: It advises publishers, not loaders.

  - id: hns/6.3/version-not-empty
    level: must
    source: HNS §6.3
    rule: The version is not empty.

  - id: hns/6.3/version-is-any-text
    level: must
    source: HNS §6.3
    rule: A version need not follow Semantic Versioning.

  - id: hns/6.3/versions-are-semantic
    level: should
    source: HNS §6.3
    rule: A publisher uses Semantic Versioning where that suits.
    untestable: It advises publishers, not loaders.

  - id: hns/6.4/title-is-not-identity
    level: must
    source: HNS §6.4
    rule: The title plays no part in telling packages apart or in selecting one.

  - id: hns/6.5/entry-not-absolute
    level: must
    source: HNS §6.5
    rule: A folder's entry path is not absolute.

  - id: hns/6.5/entry-no-parent
    level: must
    source: HNS §6.5
    rule: A folder's entry path has no `..` in it.

  - id: hns/6.5/entry-no-link-escape
    level: must
    source: HNS §6.5
    rule: A folder's entry path does not leave the package through a link.

  - id: hns/6.6/names-are-atoms
    level: must
    source: HNS §6.6
    rule: The names of tools and Skills are atoms.

  - id: hns/6.6/duplicates-are-one
    level: should
    source: HNS §6.6
    rule: A name that is listed twice counts once.

  - id: hns/6.6/only-tools-count
    level: must
    source: HNS §6.6
    rule: Neither a Skill's name nor an unknown category of capability makes a tool available.

  - id: hns/7/contract-comes-from-the-binding
    level: must
    source: HNS §7
    rule: The Contract that is mounted is that of the exact bound package.

  - id: hns/7/no-contract-version
    level: should
    source: HNS §7
    rule: A loader refuses a Contract that states a version, since §7 forbids publishers to write one.

  - id: hns/7/contract-grants-nothing
    level: must
    source: HNS §7
    rule: Nothing in a Contract grants a capability.

  - id: hns/7/contract-proves-nothing
    level: must
    source: HNS §7
    rule: That a Contract declares a check or an effect does not mean that it took place.
    self_reported: true

  - id: hns/7/contract-is-compact
    level: should
    source: HNS §7
    rule: A Contract is small enough to mount, and its extensions are namespaced.
    untestable: It advises publishers, not loaders.

  - id: hns/9.1/entry-root
    level: must
    source: HNS §9.1
    rule: The root of an Entry Program is `eval` or `infer`, and nothing else.

  - id: hns/9.2/requires-within-manifest
    level: must
    source: HNS §9.2
    rule: Every tool that the entry declares is in the manifest.

  - id: hns/9.2/module-needs-requires
    level: must
    source: HNS §9.2
    rule: A package with functions has an entry that declares `(requires (tools …))`.

  - id: hns/9.2/module-within-requires
    level: must
    source: HNS §9.2
    rule: The entry's declared tools bound every function, used or not.

  - id: hns/9.4/required-clauses
    level: must
    source: HNS §9.4
    rule: A function has `params`, `returns` and `body`, and a visibility that is `internal` or `exported`.

  - id: hns/9.4/exports-declare-an-interface
    level: must
    source: HNS §9.4
    rule: An exported function has a description that is not empty, and declares its effects.

  - id: hns/9.4/no-runtime-parameter
    level: must
    source: HNS §9.4
    rule: No parameter is named `runtime`.

  - id: hns/9.4/unique-names
    level: must
    source: HNS §9.4
    rule: No two functions have one name.

  - id: hns/9.4/arguments-match
    level: must
    source: HNS §9.4
    rule: An application gives each parameter once, by name, with a value of its type.

  - id: hns/9.4/every-function-is-checked
    level: must
    source: HNS §9.4
    rule: Every function is type-checked before anything runs, used or not.

  - id: hns/9.4/no-recursion
    level: must
    source: HNS §9.4
    rule: No function applies itself, directly or through others.

  - id: hns/9.4/effects-bound
    level: must
    source: HNS §9.4
    rule: A function's effects, with those of all that it applies, are within its declared `effects`.

  - id: hns/9.4/module-is-bounded
    level: must
    source: HNS §9.4
    rule: A module over the limit on functions or on call depth is refused.

  - id: hns/9.4/exports-are-shown
    level: must
    source: HNS §9.4
    rule: The model is shown the shared types and the interfaces of exported functions.

  - id: hns/9.4/bodies-are-hidden
    level: must
    source: HNS §9.4
    rule: The model is shown no function's body, and nothing of an internal function.

  - id: hns/9.4/functions-are-in-the-identity
    level: must
    source: HNS §9.4
    rule: Functions and shared types are part of the content identity.

  - id: hns/9.4/programs-apply-only-exports
    level: must
    source: HNS §9.4
    rule: A program that the model wrote may apply exported functions only.

  - id: hns/9.4/resumes-from-linked-code
    level: must
    source: HNS §9.4
    rule: An Evaluation that is inside a function resumes there, without reading the package's files again.

  - id: hns/10.1/identity-ignores-layout
    level: must
    source: HNS §10.1
    rule: Whitespace, comments and the order of artifacts and functions do not change the content identity.

  - id: hns/10.1/identity-covers-content
    level: must
    source: HNS §10.1
    rule: The content identity covers the manifest, the Contract, the Default Mind and the Entry Program.

  - id: hns/10.2/identity-is-stable
    level: must
    source: HNS §10.2
    rule: One implementation gives one content the same identity, wherever and whenever it is loaded.

  - id: hns/10.2/source-is-retained
    level: should
    source: HNS §10.2
    rule: A tool keeps the original source as well as its normalised form.
    untestable: No operation gives the source back.

  - id: hns/10.3/bound-content-stays
    level: must
    source: HNS §10.3
    rule: Content that an Evaluation is bound to can be recovered for as long as the Evaluation lives.

  - id: hns/11/suffix
    level: must
    source: HNS §11
    rule: A package's name ends in `.hns`.

  - id: hns/11/validation-comes-first
    level: should
    source: HNS §11
    rule: All that can be validated without an effect is validated before the program starts.

  - id: hns/12/conflict-keeps-the-first
    level: must
    source: HNS §12
    rule: After a conflict, the content that was installed first is still what runs.

  - id: hns/12/catalog-is-persistent
    level: should
    source: HNS §12
    rule: The catalog holds enough to reload and verify each package after a restart.

  - id: hns/13/extensions-are-not-core
    level: must
    source: HNS §13
    rule: A reserved feature that is implemented as an extension is not presented as HNS Core.
    untestable: It is about what an implementation says of itself.

  - id: hns/13.1/no-coa
    level: must
    source: HNS §13.1
    rule: A `.coa` file is no HNS package.

  - id: hns/14/errors-name-the-cause
    level: should
    source: HNS §14
    rule: An error says which artifact broke which rule.
    self_reported: true
