// Stops the clock of a Node process at FIXED_TIME, since no command of the tool has a flag for the time.
const time = Date.parse(process.env.FIXED_TIME ?? '')

Date.now = () => time
globalThis.Date = new Proxy(Date, {
  construct: (date, parts, target) => Reflect.construct(date, parts.length > 0 ? parts : [time], target),
})
