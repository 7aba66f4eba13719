//! Building an expression of a wanted type from a shape, by the typing rules of Yao Core §5 to §7.

use serde_json::{Value, json};

use super::expression::{Arm, Expression, Fields, Type};
use super::shape::Shape;

const INTS: &[i64] = &[1, 0, -1, 2, 7, 10, -12, 255];
/// Sums and products of these are exact.
const FLOATS: &[f64] = &[0.5, 0.0, -0.25, 2.0, 1.5, -8.0];
const DIVISORS: &[f64] = &[2.0, 0.0, -0.5, 4.0];
const STRINGS: &[&str] = &["a", "", "A", "a b", "true", "1", "é😀", "\"; (\\n)\n\t"];
const KEYS: &[&str] = &["key", "keys", "Key", "constructor"];

/// Eight of so many shapes are forms that any type has, such as `if`. The others are operators.
const FORMS: usize = 20;

const NO_PART: &Shape = &Shape {
    form: 0,
    detail: 0,
    parts: Vec::new(),
};

fn pick<T: Clone>(number: usize, among: &[T]) -> T {
    among[number % among.len()].clone()
}

fn some_type(number: usize) -> Type {
    use Type::*;
    let plain = [Int, Bool, String, Float, Item, Move];
    let element = Box::new(pick(number / 10, &plain));
    match number % 10 {
        6 | 7 => List(element),
        8 => Map(element),
        9 => Option(element),
        number => pick(number, &plain),
    }
}

fn literal(value: impl Into<Value>) -> Expression {
    Expression::Literal(value.into())
}

impl Shape {
    fn part(&self, index: usize) -> &Self {
        self.parts.get(index).unwrap_or(NO_PART)
    }
}

pub(super) struct Builder {
    scope: Vec<(String, Type)>,
    names: usize,
    /// How many places so far have a type that their form fixes.
    typed_places: usize,
    /// The one of those that gets a literal of another type.
    wrong_place: Option<usize>,
}

impl Builder {
    pub(super) fn new(wrong_place: Option<usize>) -> Self {
        Self {
            scope: Vec::new(),
            names: 0,
            typed_places: 0,
            wrong_place,
        }
    }

    pub(super) fn typed_places(&self) -> usize {
        self.typed_places
    }

    /// An Option, which is `none` exactly if the shape's expression fails.
    pub(super) fn whole(&mut self, ty: usize, shape: &Shape) -> Expression {
        let ty = some_type(ty);
        let some = Expression::Form("some", vec![self.expression(&ty, shape)]);
        Expression::Form("fallback", vec![some, Expression::None(ty)])
    }

    /// An expression at a place where any other type is an error.
    fn typed(&mut self, ty: &Type, shape: &Shape) -> Expression {
        let is_wrong = self.wrong_place == Some(self.typed_places);
        self.typed_places += 1;
        let right = self.expression(ty, shape);
        match ty {
            _ if !is_wrong => right,
            Type::Bool | Type::String => literal(1),
            _ => literal("1"),
        }
    }

    /// One of several expressions that need a common type. Only an Int and a String are known to have none.
    fn alike(&mut self, ty: &Type, shape: &Shape) -> Expression {
        match ty {
            Type::Int | Type::String => self.typed(ty, shape),
            _ => self.expression(ty, shape),
        }
    }

    /// The names are prefixes of one another, and none is bound twice.
    fn with_name<T>(&mut self, ty: Type, build: impl FnOnce(&mut Self) -> T) -> (String, T) {
        self.names += 1;
        let name = format!("n{:b}", self.names);
        self.scope.push((name.clone(), ty));
        let built = build(self);
        self.scope.pop();
        (name, built)
    }

    fn expression(&mut self, ty: &Type, shape: &Shape) -> Expression {
        if shape.parts.is_empty() {
            return self
                .name(ty, shape)
                .unwrap_or_else(|| self.construct(ty, shape));
        }
        let [first, second, third] = [0, 1, 2].map(|index| shape.part(index));
        match shape.form % FORMS {
            0 => self.construct(ty, shape),
            1 | 2 => {
                let operands = [
                    self.typed(&Type::Bool, first),
                    self.alike(ty, second),
                    self.alike(ty, third),
                ];
                Expression::Form("if", operands.into())
            }
            3 | 4 => {
                let bound = pick(shape.detail, &[ty.clone(), some_type(shape.detail / 2)]);
                let value = self.expression(&bound, second);
                let (name, rest) = self.with_name(bound, |builder| builder.expression(ty, first));
                Expression::Bind(name, [value, rest].into())
            }
            5 => Expression::Form(
                "fallback",
                vec![self.alike(ty, first), self.alike(ty, second)],
            ),
            6 => self.matching(ty, shape),
            7 => self.selection(ty, shape),
            _ => self.operation(ty, shape),
        }
    }

    /// A binding of this type, or a field of one, for two of three shapes.
    fn name(&self, ty: &Type, shape: &Shape) -> Option<Expression> {
        let read = |(name, bound): &(String, Type)| match (bound, ty) {
            _ if bound == ty => Some((name.clone(), None)),
            (Type::Item, Type::Int) => Some((name.clone(), Some("size"))),
            (Type::Item, Type::String) => Some((name.clone(), Some("sizes"))),
            (Type::Map(value), _) if **value == *ty => {
                Some((name.clone(), Some(pick(shape.form, KEYS))))
            }
            _ => None,
        };
        let names = Vec::from_iter(self.scope.iter().rev().filter_map(read));
        let (name, key) =
            (!names.is_empty() && shape.detail % 3 != 2).then(|| pick(shape.detail, &names))?;
        Some(Expression::Name(name, key))
    }

    /// A literal or a constructor. No collection is empty, since the text gives an empty one no type.
    fn construct(&mut self, ty: &Type, shape: &Shape) -> Expression {
        let (number, count) = (shape.form / FORMS + shape.detail, shape.parts.len().max(1));
        let leaf = Shape {
            form: number,
            detail: number / 2,
            parts: Vec::new(),
        };
        let part = |index| shape.parts.get(index).unwrap_or(&leaf);
        let element = |builder: &mut Self, ty, index| match count {
            1 => builder.expression(ty, part(index)),
            _ => builder.alike(ty, part(index)),
        };
        let fields = |builder: &mut Self, declared: &[(&'static str, Type)]| {
            let given = declared.iter().enumerate();
            let mut given = Fields::from_iter(
                given.map(|(index, (key, ty))| (*key, builder.typed(ty, part(index)))),
            );
            given.rotate_left(number / 2 % declared.len());
            given
        };
        match ty {
            Type::Int => literal(pick(number, INTS)),
            Type::Float => literal(json!(pick(number, FLOATS))),
            Type::Bool => literal(number % 2 == 1),
            Type::String => literal(pick(number, STRINGS)),
            Type::Item => Expression::Record(fields(
                self,
                &[("size", Type::Int), ("sizes", Type::String)],
            )),
            Type::Move => {
                let (case, declared) = pick(number, &cases());
                Expression::Variant(case, fields(self, &declared))
            }
            Type::List(ty) => Expression::Form(
                "list",
                (0..count).map(|index| element(self, ty, index)).collect(),
            ),
            Type::Map(ty) => {
                let entries =
                    (0..count).map(|index| (pick(number + index, KEYS), element(self, ty, index)));
                Expression::Dict(entries.collect())
            }
            Type::Option(ty) if number % 3 == 2 => Expression::None(Type::clone(ty)),
            Type::Option(ty) => Expression::Form("some", vec![self.expression(ty, part(0))]),
        }
    }

    fn matching(&mut self, ty: &Type, shape: &Shape) -> Expression {
        let subject = self.typed(&Type::Move, shape.part(2));
        let mut arms = Vec::new();
        for (index, (case, fields)) in cases().into_iter().enumerate() {
            let (names, body) = self.with_fields(&fields, ty, shape.part(index));
            arms.push(Arm { case, names, body });
        }
        arms.rotate_left(shape.detail % 2);
        Expression::Match(subject.into(), arms)
    }

    fn with_fields(
        &mut self,
        fields: &[(&'static str, Type)],
        ty: &Type,
        shape: &Shape,
    ) -> (Vec<(&'static str, String)>, Expression) {
        let Some(((key, field), others)) = fields.split_first() else {
            return (Vec::new(), self.alike(ty, shape));
        };
        let (name, (mut names, body)) = self.with_name(field.clone(), |builder| {
            builder.with_fields(others, ty, shape)
        });
        names.push((*key, name));
        (names, body)
    }

    /// The key of a Map may be missing, which is a failure.
    fn selection(&mut self, ty: &Type, shape: &Shape) -> Expression {
        let (whole, key) = match (ty, shape.detail % 2) {
            (Type::Int, 0) => (Type::Item, "size"),
            (Type::String, 0) => (Type::Item, "sizes"),
            _ => (Type::Map(ty.clone().into()), pick(shape.detail / 2, KEYS)),
        };
        Expression::Get(self.expression(&whole, shape.part(0)).into(), key)
    }

    fn operands(
        &mut self,
        head: &'static str,
        ty: &Type,
        count: usize,
        shape: &Shape,
    ) -> Expression {
        let operands = (0..count).map(|index| self.typed(ty, shape.part(index)));
        Expression::Form(head, operands.collect())
    }

    fn operation(&mut self, ty: &Type, shape: &Shape) -> Expression {
        let (first, second) = (shape.part(0), shape.part(1));
        let (several, other) = (shape.parts.len().max(2), shape.form / FORMS);
        match (ty, shape.detail % 12) {
            (Type::Float, 0..=3) => Expression::Form(
                "div",
                vec![self.typed(ty, first), literal(json!(pick(other, DIVISORS)))],
            ),
            // §5.4: an Int is assignable to a Float.
            (Type::Float, 4 | 5) => Expression::Form(
                "add",
                vec![self.typed(&Type::Int, first), self.typed(ty, second)],
            ),
            (Type::Int | Type::Float, number) => match pick(number, &["add", "sub", "mul"]) {
                "sub" => self.operands("sub", ty, 2, shape),
                head => self.operands(head, ty, several, shape),
            },
            (Type::Bool, 0) => self.operands("not", ty, 1, shape),
            (Type::Bool, number @ 1..=4) => {
                self.operands(pick(number, &["and", "or"]), ty, several, shape)
            }
            (Type::Bool, 5) => {
                // Whether a number is an Int or a Float is not asked.
                let types = [
                    Type::Int,
                    Type::String,
                    Type::List(Type::Int.into()),
                    Type::List(Type::String.into()),
                ];
                let (given, asked) = (pick(other, &types), pick(other / 4, &types));
                Expression::Is(
                    asked.clone(),
                    self.expression(&given, first).into(),
                    given == asked,
                )
            }
            // A comparison of two types may fail only when it is reached, so its operands get no error.
            (Type::Bool, number) => {
                let head = pick(number, &["eq", "ne", "lt", "le", "gt", "ge"]);
                let compared = match head {
                    "eq" | "ne" => some_type(other),
                    _ => pick(other, &[Type::Int, Type::Float]),
                };
                Expression::Form(
                    head,
                    vec![
                        self.expression(&compared, first),
                        self.expression(&compared, second),
                    ],
                )
            }
            (Type::List(result), 0..=7) => {
                let element = pick(other, &[Type::clone(result), some_type(other / 2)]);
                let list = self.typed(&Type::List(element.clone().into()), second);
                let (name, body) =
                    self.with_name(element, |builder| builder.expression(result, first));
                Expression::Map(name, [list, body].into())
            }
            _ => self.construct(ty, shape),
        }
    }
}

/// Those of `Move`, with their fields.
fn cases() -> [(&'static str, Vec<(&'static str, Type)>); 2] {
    [
        ("step", vec![("size", Type::Int)]),
        ("steps", vec![("size", Type::Float), ("Size", Type::String)]),
    ]
}
