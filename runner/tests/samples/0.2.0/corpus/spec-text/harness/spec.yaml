format: 1
name: Morphz Harness v0.1
documents:
- key: harness
  title: Morphz Harness Specification v0.1
  source: https://github.com/morphz-ai/morphz, docs/standards/morphz_harness_specification_v0_1.md
  pin: '2026-09-03'
  sections: {'7': clauses}
- key: yao
  title: Yao Core Language Specification v0.1
  source: https://github.com/morphz-ai/morphz/blob/70e0787100c1bdfc4fd863dff2e627c7d511d059/docs/standards/yao_core_language_specification_v0_1.md
  pin: 70e0787100c1bdfc4fd863dff2e627c7d511d059
  sections: {'7': clauses}
