<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite id="0" name="sample-harness (self-test of the built-in reference; not the released corpus)" package="testsuite/sample-harness (self-test of the built-in reference; not the released corpus)" tests="3" errors="0" failures="1" hostname="localhost" timestamp="2026-12-31T11:23:53Z" time="0.21"><testcase name="int-as-a-condition" time="0.062" classname="harness/sample" file="fixtures/harness/sample.yaml"/><testcase name="int-as-a-condition+nested" time="0.037" classname="harness/sample" file="fixtures/harness/sample.yaml"/><testcase name="charge-survives-a-crash" time="0.111" classname="harness/sample" file="fixtures/harness/sample.yaml"><failure type="failed" message="expected effects: host_charge {&quot;cents&quot;:500}; saw host_charge {&quot;cents&quot;:500}, (restart) host_charge {&quot;cents&quot;:500}"><![CDATA[  rule      harness/7/no-duplicate-effect (MUST): After a recovery, a finished non-idempotent effect has still happened only once.
  why       The charge finishes before the runtime is killed, so it must not be made again.
  input     crash: {during: MARK-ask}
            package.hns: |
              (manifest
                (id "example")
                (version "1.0.0")
                (title "Example")
                (capabilities (tools host_charge)))
              (contract (purpose "Do what the entry says."))
              (eval (requires (tools host_charge))
              (seq (call host_charge (cents 500)) (infer (returns String) "MARK-ask"))
              )
            world: {model: {MARK-ask: '"done"'}}
  expected  effects: host_charge {"cents":500}
  saw       host_charge {"cents":500}, (restart) host_charge {"cents":500}
  rerun     harnesscheck --profile sample-harness --revision 2 --adapter YOUR-ADAPTER --out conformance-reports/rerun --filter harness/sample/charge-survives-a-crash --trace
]]></failure></testcase><system-out><![CDATA[sample-harness: not-conformant (self-test of the built-in reference; not the released corpus)
implementation: harnesscheck-reference 0.2.0]]></system-out></testsuite></testsuites>
