format: 1
clauses:
  - id: hns/3/package-is-described
    level: must
    source: HNS §3
    rule: Loading a valid package gives its id, version, title, logical entry name, entry owner and content identity.
    self_reported: true

  - id: hns/4.1/one-manifest
    level: must
    source: HNS §4.1
    rule: A single-file package holds exactly one manifest.

  - id: hns/4.1/one-contract
    level: must
    source: HNS §4.1
    rule: A single-file package holds exactly one Contract.

  - id: hns/4.1/at-most-one-mind
    level: must
    source: HNS §4.1
    rule: A single-file package holds at most one Default Mind.

  - id: hns/4.1/one-entry
    level: must
    source: HNS §4.1
    rule: A single-file package holds exactly one Entry Program, either an `eval` or an `infer`.

  - id: hns/4.1/no-unknown-artifact
    level: must
    source: HNS §4.1
    rule: A package with an unknown top-level artifact fails to load.

  - id: hns/4.1/any-order
    level: must
    source: HNS §4.1
    rule: The artifacts of a single-file package may come in any order.

  - id: hns/4.2/required-files
    level: must
    source: HNS §4.2
    rule: A folder package has `manifest.yao`, `contract.yao` and the entry file that its manifest names.

  - id: hns/4.2/one-artifact-a-file
    level: must
    source: HNS §4.2
    rule: Each file that is loaded from a folder package holds exactly one artifact.

  - id: hns/4.2/entry-is-named
    level: must
    source: HNS §4.2
    rule: The manifest of a folder package names the path of its entry file.

  - id: hns/4.2/functions-folder
    level: must
    source: HNS §4.2
    rule: In a folder package, every `functions/*.yao` file is one function of the package.

  - id: hns/4.2/other-files-are-inert
    level: must
    source: HNS §4.2
    rule: >-
      A file that a folder package does not refer to is neither run nor trusted, and is not part of the package's
      identity.

  - id: hns/4.3/forms-are-equivalent
    level: must
    source: HNS §4.3
    rule: A single file and a folder with the same artifacts are the same package.

  - id: hns/5/artifacts-are-lists
    level: must
    source: HNS §5
    rule: Each top-level artifact of a package is a list that starts with the name of its kind.

  - id: hns/5/root-matches-role
    level: must
    source: HNS §5
    rule: Each file of a package holds the kind of artifact that it is meant for, such as a Contract in `contract.yao`.

  - id: hns/6.1/required-fields
    level: must
    source: HNS §6.1
    rule: A manifest has an `id`, a `version` and a `title`.

  - id: hns/6.1/fields-once
    level: must
    source: HNS §6.1
    rule: In a manifest, each scalar field occurs at most once, and so does `capabilities`.

  - id: hns/6.1/one-value
    level: must
    source: HNS §6.1
    rule: A scalar field of a manifest holds one atom or one string.

  - id: hns/6.1/logical-entry
    level: must
    source: HNS §6.1
    rule: In a single-file package, the manifest's `entry` is a name and not a path, and it is `main` if left out.
    self_reported: true

  - id: hns/6.2/id-not-empty
    level: must
    source: HNS §6.2
    rule: A manifest's `id` is not empty.

  - id: hns/6.2/ids-are-namespaced
    level: should
    source: HNS §6.2
    rule: A public package has an id that is unlikely to collide.
    untestable: It advises publishers, not loaders.

  - id: hns/6.3/version-not-empty
    level: must
    source: HNS §6.3
    rule: A manifest's `version` is not empty.

  - id: hns/6.3/version-is-any-text
    level: must
    source: HNS §6.3
    rule: A package's version need not follow Semantic Versioning.

  - id: hns/6.3/versions-are-semantic
    level: should
    source: HNS §6.3
    rule: A publisher uses Semantic Versioning for a package's version where it suits the package.
    untestable: It advises publishers, not loaders.

  - id: hns/6.4/title-is-not-identity
    level: must
    source: HNS §6.4
    rule: A package's title is not used to distinguish packages or to select one.

  - id: hns/6.4/title-grants-nothing
    since: 2
    level: must
    source: HNS §6.4
    rule: A package's title plays no part in authorisation or in resolving a dependency.
    untestable: A deployment grants tools to no package by any name, and a package cannot declare a dependency.

  - id: hns/6.5/entry-not-absolute
    level: must
    source: HNS §6.5
    rule: The entry path of a folder package is not absolute.

  - id: hns/6.5/entry-no-parent
    level: must
    source: HNS §6.5
    rule: The entry path of a folder package has no `..` component.

  - id: hns/6.5/entry-no-link-escape
    level: must
    source: HNS §6.5
    rule: The entry path of a folder package does not leave the package through a link.

  - id: hns/6.6/names-are-atoms
    level: must
    source: HNS §6.6
    rule: The names of tools and Skills in a manifest are atoms.

  - id: hns/6.6/duplicates-are-one
    level: should
    source: HNS §6.6
    rule: A tool or a Skill that a manifest lists twice counts once.

  - id: hns/6.6/only-tools-count
    level: must
    source: HNS §6.6
    rule: Neither a Skill's name nor an unknown category of capability makes a tool available.

  - id: hns/7/contract-comes-from-the-binding
    level: must
    source: HNS §7
    rule: The Contract that is mounted is that of the exact bound package.

  - id: hns/7/no-contract-version
    retired: 2
    retired_because: >-
      It was a SHOULD where HNS §7 has a MUST. hns/7/contract-has-no-version replaces it.
    level: should
    source: HNS §7
    rule: A loader refuses a Contract that states a version, since §7 forbids publishers to write one.

  - id: hns/7/contract-has-no-version
    since: 2
    level: must
    source: HNS §7
    rule: A package is refused if its Contract states a version, be it that of the package or one of its own.

  - id: hns/7/contract-grants-nothing
    level: must
    source: HNS §7
    rule: Nothing in a Contract grants a capability.

  - id: hns/7/contract-proves-nothing
    level: must
    source: HNS §7
    rule: A check or an effect does not count as having happened just because a Contract declares it.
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
    rule: Every tool that the entry declares in `requires` is also listed in the manifest.

  - id: hns/9.2/module-needs-requires
    level: must
    source: HNS §9.2
    rule: A package with functions has an entry that declares `(requires (tools …))`.

  - id: hns/9.2/module-within-requires
    level: must
    source: HNS §9.2
    rule: Every function of a package, used or not, calls only tools that the entry declares in `requires`.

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
    rule: No parameter of a function is named `runtime`.

  - id: hns/9.4/unique-names
    level: must
    source: HNS §9.4
    rule: No two functions of a package have the same name.

  - id: hns/9.4/arguments-match
    level: must
    source: HNS §9.4
    rule: A function application gives each parameter once, by name, with a value of the parameter's type.

  - id: hns/9.4/every-function-is-checked
    level: must
    source: HNS §9.4
    rule: Every function, used or not, is type-checked before anything runs.

  - id: hns/9.4/no-recursion
    level: must
    source: HNS §9.4
    rule: No function applies itself, directly or through others.

  - id: hns/9.4/effects-bound
    level: must
    source: HNS §9.4
    rule: A function's effects, including those of every function that it applies, are within its declared `effects`.

  - id: hns/9.4/module-is-bounded
    level: must
    source: HNS §9.4
    rule: A package is refused if it exceeds the limit on the number of functions or on call depth.

  - id: hns/9.4/linked-code-is-bounded
    since: 2
    level: must
    source: HNS §9.4
    rule: The size of a program is bounded also once its functions have been linked into it.
    untestable: >-
      A runtime may link by reference, so no package is certain to exceed this limit without exceeding another.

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
    rule: A package's functions and shared types are part of its content identity.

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
    rule: A package's content identity covers its manifest, its Contract, its Default Mind and its Entry Program.

  - id: hns/10.2/identity-is-stable
    level: must
    source: HNS §10.2
    rule: An implementation gives identical content the same identity, wherever and whenever the content is loaded.

  - id: hns/10.2/source-is-retained
    level: should
    source: HNS §10.2
    rule: Software that loads a package keeps the original source as well as the normalised form.
    untestable: No operation gives the source back.

  - id: hns/10.3/bound-content-stays
    level: must
    source: HNS §10.3
    rule: Content that an Evaluation is bound to can be recovered for as long as the Evaluation lives.

  - id: hns/10.3/identity-outlasts-the-evaluation
    since: 2
    level: must
    source: HNS §10.3
    rule: >-
      After an Evaluation has ended, its Binding can still be read, and the id and version in it still name the same
      content.
    self_reported: true

  - id: hns/11/suffix
    level: must
    source: HNS §11
    rule: The name of a package's file or folder ends in `.hns`.

  - id: hns/11/validation-comes-first
    level: should
    source: HNS §11
    rule: All that can be validated without an effect is validated before the program starts.

  - id: hns/12/conflict-keeps-the-first
    level: must
    source: HNS §12
    rule: After a conflicting install under one id and version, the content that was installed first is still what runs.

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
    rule: A `.coa` file is not an HNS package.

  - id: hns/14/errors-name-the-cause
    level: should
    source: HNS §14
    rule: A loader's error says which artifact broke which rule.
    self_reported: true

  - id: hns/14/errors-name-the-package
    since: 2
    level: should
    source: HNS §14
    rule: A loader's error says which package it is about.
    self_reported: true
