// The adapter that docs/tutorial-typescript.md builds.
import { poll, serve, Unsupported, type loop } from 'harnesscheck'

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as agent from './agent.mts'

let project: loop.ConfigureParams
const statuses: loop.AwaitResult[] = []

function specOf<Spec>(kind: string, name?: string | null): Spec {
  return project.manifests.find((manifest) => manifest.kind === kind && manifest.metadata.name === name)?.spec as Spec
}

function run({ agent: name, inputs = {}, feedback = [] }: loop.StartParams): Promise<loop.AwaitResult> {
  const spec = specOf<Required<loop.AgentSpec>>('Agent', name)
  if ((spec.harness ?? 'basic') !== 'basic') throw new Unsupported('the agent has only the basic loop')
  const model = specOf<loop.ModelSpec>('Model', spec.model)
  const job = {
    url: model.baseUrl,
    key: project.env![model.apiKeyEnv!],
    model: model.model,
    prompt: readFileSync(join(project.config_dir, spec.systemPromptFile), 'utf8'),
    task: [...spec.reads.map((input) => inputs[input]), ...feedback].join('\n'),
    schema: specOf<agent.Schema>('Schema', spec.writes),
    retries: spec.limits.maxSubmitRetries!,
  }
  return agent.run(job).then(
    (artifact) => ({ state: 'completed', artifact }),
    (error) => ({
      state: 'needs_human',
      reason: error instanceof agent.GaveUp ? 'submit_retries' : 'harness_failed',
      message: String(error),
    }),
  )
}

await serve(
  { name: 'starter', version: '0.1.0', families: { loop: {} } },
  {
    'loop/configure': (params) => {
      project = params
    },
    'loop/start': (params) => {
      const index = statuses.push({ state: 'running' }) - 1
      run(params).then((status) => (statuses[index] = status))
      return { activation: String(index) }
    },
    'loop/await': poll(({ activation }) => statuses[Number(activation)]),
    'loop/close': () => {},
  },
)
