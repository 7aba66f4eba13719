export { Unsupported, poll, serve } from './serve.js'
