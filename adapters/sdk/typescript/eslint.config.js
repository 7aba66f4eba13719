import js from '@eslint/js'
import globals from 'globals'
import typescript from 'typescript-eslint'

export default [
  js.configs.recommended,
  ...typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    // A result with no fields is an empty object.
    rules: { '@typescript-eslint/no-empty-object-type': 'off' },
  },
  // A record's free-form fields are `any`; generate.py says why.
  { files: ['**/protocol/*.d.ts'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
]
