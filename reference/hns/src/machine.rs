//! The deterministic machine: it advances without I/O to a value, a failure or an effect (Yao Semantics §4).

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::environment::{Environment, RUNTIME};
use crate::failure::{Failure, FailureKind};
use crate::host::HostEffect;
use crate::limits::{Limits, MAX_NESTING, MAX_VALUE_BYTES};
use crate::operators;
use crate::program::{Node, NodeId, Op, Program};
use crate::question::Question;
use crate::span::Span;

/// One thread of control in a [`Program`]: its continuation and its lexical environment.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Machine {
    frames: Vec<Frame>,
    locals: Vec<(String, Value)>,
    /// Nothing while a [`Request`] is unanswered.
    next: Option<Next>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Frame {
    node: NodeId,
    /// How many locals there were on entering it.
    scope: usize,
    /// One for each operand that has been evaluated.
    values: Vec<Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Next {
    Enter(NodeId),
    Return(Value),
    Fail(Failure),
}

/// Where a machine stopped.
#[derive(Debug)]
pub enum Step {
    Ended(Result<Value, Failure>),
    /// It goes on once [`Machine::resume`] has given it the answer.
    Asks(Request, Span),
}

/// An effect that only the runtime can bring about.
#[derive(Debug)]
#[non_exhaustive]
pub enum Request {
    Call {
        tool: String,
        arguments: Map<String, Value>,
    },
    Infer(Question),
    /// The answer is an object of the branches' values.
    Par(Vec<(String, Machine)>),
    /// Runs the Program Value with this hash.
    Run(String),
    Host(HostEffect),
}

/// What a frame wants after its last value.
enum Move {
    Enter(NodeId),
    Leave(Value),
    Ask(Request),
}

impl Machine {
    pub fn new(program: &Program, environment: &Environment) -> Self {
        let locals = vec![(RUNTIME.to_owned(), environment.value())];
        Self::at(program.root, locals)
    }

    fn at(node: NodeId, locals: Vec<(String, Value)>) -> Self {
        Self {
            frames: Vec::new(),
            locals,
            next: Some(Next::Enter(node)),
        }
    }

    pub fn resume(&mut self, answer: Result<Value, Failure>) {
        let answer = answer.and_then(|value| bounded_size(&value, 0).map(|_| value));
        self.next = Some(answer.map_or_else(Next::Fail, Next::Return));
    }

    /// Runs until it ends or needs an effect, adding to `steps` what that costs.
    pub fn advance(&mut self, program: &Program, limits: &Limits, steps: &mut usize) -> Step {
        loop {
            match self.next.take() {
                Some(Next::Enter(node)) => self.frames.push(Frame {
                    node,
                    scope: self.locals.len(),
                    values: Vec::new(),
                }),
                Some(Next::Return(value)) => match self.frames.last_mut() {
                    Some(frame) => frame.values.push(value),
                    None => return Step::Ended(Ok(value)),
                },
                Some(Next::Fail(failure)) if self.catch(&failure, program) => continue,
                Some(Next::Fail(failure)) => return Step::Ended(Err(failure)),
                None => return Step::Ended(Err(corrupt())),
            }
            let frame = self.frames.pop();
            let Some((node, mut frame)) =
                frame.and_then(|frame| Some((program.module.nodes.get(frame.node)?, frame)))
            else {
                return Step::Ended(Err(corrupt()));
            };
            let moved = self.proceed(node, &mut frame, program, limits);
            match moved.and_then(|moved| charge(moved, limits, steps)) {
                Ok(Move::Enter(operand)) => {
                    self.frames.push(frame);
                    self.next = Some(Next::Enter(operand));
                }
                Ok(Move::Leave(value)) => self.next = Some(Next::Return(value)),
                Ok(Move::Ask(request)) => return Step::Asks(request, node.span.clone()),
                Err(failure) => self.next = Some(Next::Fail(failure.at(&node.span))),
            }
        }
    }

    /// Unwinds to the nearest `fallback` that is still in its primary, if the failure can be caught.
    fn catch(&mut self, failure: &Failure, program: &Program) -> bool {
        while let Some(frame) = self.frames.last_mut().filter(|_| failure.is_catchable()) {
            if let Some(node) = program.module.nodes.get(frame.node)
                && matches!(node.op, Op::Fallback)
                && let ([], [_, backup]) = (&frame.values[..], &node.operands[..])
            {
                frame.values.push(Value::Null);
                self.locals.truncate(frame.scope);
                self.next = Some(Next::Enter(*backup));
                return true;
            }
            self.frames.pop();
        }
        false
    }

    fn proceed(
        &mut self,
        node: &Node,
        frame: &mut Frame,
        program: &Program,
        limits: &Limits,
    ) -> Result<Move, Failure> {
        // Only `seq` lets a step's bindings reach the next.
        if !matches!(node.op, Op::Seq) {
            self.locals.truncate(frame.scope);
        }
        let (operands, values) = (&node.operands, &mut frame.values);
        let enter = |index: usize| {
            operands
                .get(index)
                .map(|id| Move::Enter(*id))
                .ok_or_else(corrupt)
        };
        let done = values.len();
        let last = |values: &mut Vec<Value>| Move::Leave(values.pop().unwrap_or_default());
        let fails = |why| Failure::new(FailureKind::Value, why);
        Ok(match (&node.op, &mut values[..]) {
            (Op::If, [condition]) => enter(if *condition == true { 1 } else { 2 })?,
            (Op::If | Op::Match(_), [_, _]) | (Op::Fallback, [_, ..]) => last(values),
            (Op::And, [.., Value::Bool(false)]) | (Op::Or, [.., Value::Bool(true)]) => last(values),
            (Op::Match(arms), [subject]) => {
                let index = arms.iter().position(|arm| subject["case"] == arm.case);
                let index = index.ok_or_else(corrupt)?;
                for (field, name) in &arms[index].bindings {
                    let value = subject["fields"][field].clone();
                    self.locals.push((name.clone(), value));
                }
                enter(index + 1)?
            }
            (Op::Map(name), [list, results @ ..]) => {
                let elements = list.as_array_mut().ok_or_else(corrupt)?;
                let (count, most) = (elements.len(), limits.map_elements);
                if count > most {
                    let message = format!("`map` walks at most {most} elements, not {count}");
                    return Err(Failure::new(FailureKind::Resource, message));
                }
                match elements.get_mut(results.len()) {
                    Some(element) => {
                        self.locals.push((name.clone(), element.take()));
                        enter(1)?
                    }
                    None => Move::Leave(values.split_off(1).into()),
                }
            }
            (Op::Par(names), _) => {
                let machines = operands
                    .iter()
                    .map(|branch| Self::at(*branch, self.locals.clone()));
                Move::Ask(Request::Par(names.iter().cloned().zip(machines).collect()))
            }
            (Op::Seq, [.., unused]) if done < operands.len() => {
                unused.take();
                enter(done)?
            }
            _ if done < operands.len() => enter(done)?,

            (Op::Apply { body, parameters }, _) if done == operands.len() => {
                let arguments = values.iter_mut().map(Value::take);
                self.locals
                    .extend(parameters.iter().cloned().zip(arguments));
                Move::Enter(*body)
            }
            (Op::Seq | Op::And | Op::Or | Op::Apply { .. }, _) => last(values),
            (Op::Bind(name), [value]) => {
                self.locals.push((name.clone(), value.take()));
                Move::Leave(Value::Null)
            }
            (Op::Name(path), _) => {
                let (name, fields) = path.split_first().ok_or_else(corrupt)?;
                let mut value = self.local(name)?;
                for key in fields {
                    value = value
                        .get(key)
                        .ok_or_else(|| fails(operators::missing(key)))?;
                }
                Move::Leave(value.clone())
            }
            (Op::Pure(operator), _) => {
                let definitions = &program.module.definitions;
                let value = operators::apply(operator, std::mem::take(values), definitions);
                Move::Leave(value.map_err(fails)?)
            }
            (Op::Call { tool, arguments }, _) => Move::Ask(Request::Call {
                tool: tool.clone(),
                arguments: arguments.iter().cloned().zip(values.drain(..)).collect(),
            }),
            (Op::Infer(inference), _) => {
                let mut captures = Map::new();
                for name in &inference.captures {
                    captures.insert(name.clone(), self.local(name)?.clone());
                }
                Move::Ask(Request::Infer(Question::new(inference, captures, program)))
            }
            (Op::Run, [Value::String(hash)]) => Move::Ask(Request::Run(hash.clone())),
            (Op::Host(form), [parts]) => {
                let effect = serde_json::from_value(Value::from_iter([(form, parts.take())]));
                Move::Ask(Request::Host(effect.map_err(|_| corrupt())?))
            }
            _ => return Err(corrupt()),
        })
    }

    fn local(&self, name: &str) -> Result<&Value, Failure> {
        let local = self.locals.iter().rfind(|(bound, _)| bound == name);
        local.map(|(_, value)| value).ok_or_else(corrupt)
    }
}

/// What a checked program cannot come to.
fn corrupt() -> Failure {
    let message = "the machine's state does not suit its program";
    Failure::new(FailureKind::Integrity, message)
}

fn charge(moved: Move, limits: &Limits, steps: &mut usize) -> Result<Move, Failure> {
    let bytes = match &moved {
        Move::Leave(value) => bounded_size(value, 0)?,
        Move::Ask(Request::Par(branches)) => {
            let copies = branches.iter().flat_map(|(_, machine)| &machine.locals);
            copies
                .map(|(_, value)| bounded_size(value, 0))
                .sum::<Result<_, _>>()?
        }
        Move::Enter(_) | Move::Ask(_) => 0,
    };
    *steps += 1 + bytes / 64;
    if *steps > limits.steps {
        let message = format!("the Evaluation has used its {} steps", limits.steps);
        return Err(Failure::new(FailureKind::Resource, message));
    }
    Ok(moved)
}

/// Roughly its size as JSON, unless it is too large or too deep.
fn bounded_size(value: &Value, depth: usize) -> Result<usize, Failure> {
    let too = |what: String| Err(Failure::new(FailureKind::Resource, what));
    if depth > MAX_NESTING {
        return too(format!("a value nests more than {MAX_NESTING} deep"));
    }
    let inner = |value| bounded_size(value, depth + 1);
    let bytes = 4 + match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(inner).sum::<Result<_, _>>()?,
        Value::Object(fields) => fields
            .iter()
            .map(|(key, value)| Ok(key.len() + inner(value)?))
            .sum::<Result<_, _>>()?,
        _ => 0,
    };
    if bytes > MAX_VALUE_BYTES {
        let most = MAX_VALUE_BYTES >> 20;
        return too(format!("a value is larger than {most} MiB"));
    }
    Ok(bytes)
}
