//! Constructors and pure operators (Yao Core §6).

use super::{Checker, Typed, only};
use crate::program::{Arithmetic, Op, Operator};
use crate::rule::Rule;
use crate::syntax::Tree;
use crate::types::{Definition, Fields, Type};

impl Checker<'_> {
    pub(super) fn operands<'t>(&mut self, trees: impl IntoIterator<Item = &'t Tree>) -> Vec<Typed> {
        trees.into_iter().map(|tree| self.operand(tree)).collect()
    }

    fn operands_of_type(&mut self, wanted: &Type, tree: &Tree) -> Vec<Typed> {
        let check = |operand| self.operand_of(wanted, Rule::Operands, operand);
        tree.operands().iter().map(check).collect()
    }

    fn pure(
        &mut self,
        tree: &Tree,
        operator: Operator,
        operands: impl IntoIterator<Item = Typed>,
        ty: Type,
    ) -> Option<Typed> {
        Some(self.emit(tree, Op::Pure(operator), operands, ty))
    }

    pub(super) fn list(&mut self, tree: &Tree) -> Option<Typed> {
        let items = self.operands(tree.operands());
        let element = self.common(items.iter().zip(tree.operands()), Rule::Homogeneous);
        self.pure(tree, Operator::List, items, Type::List(element.into()))
    }

    pub(super) fn dict(&mut self, tree: &Tree) -> Option<Typed> {
        let (keys, trees) = self.entries(tree)?;
        let values = self.operands(trees.iter().copied());
        let hint = |index| format!("; to keep `{}`, use a record or `json-object`", keys[index]);
        let value = self.common_with_hint(values.iter().zip(trees), Rule::Homogeneous, hint);
        let ty = Type::Map(value.into());
        self.pure(tree, Operator::Object(keys), values, ty)
    }

    pub(super) fn json_object(&mut self, tree: &Tree) -> Option<Typed> {
        let (keys, trees) = self.entries(tree)?;
        let values: Vec<_> = trees.into_iter().map(|tree| self.data(tree)).collect();
        let ty = Type::Map(Type::Json.into());
        self.pure(tree, Operator::Object(keys), values, ty)
    }

    fn entries<'t>(&mut self, tree: &'t Tree) -> Option<(Vec<String>, Vec<&'t Tree>)> {
        let pairs = self.pairs(tree.operands(), Rule::UniqueKeys)?.into_iter();
        Some(pairs.map(|(key, value)| (key.to_owned(), value)).unzip())
    }

    pub(super) fn widen(&mut self, tree: &Tree) -> Option<Typed> {
        Some(Typed {
            ty: Type::Json,
            ..self.data(only(tree.operands())?)
        })
    }

    /// An operand that is to become plain JSON.
    fn data(&mut self, tree: &Tree) -> Typed {
        let typed = self.operand(tree);
        self.unsealed(&typed.ty, tree);
        typed
    }

    pub(super) fn unsealed(&mut self, ty: &Type, tree: &Tree) {
        if ty.is_sealed(&self.module.definitions) {
            let message = format!("{ty} carries authority, so it cannot pass as JSON");
            self.report(Rule::Sealed, tree, message);
        }
    }

    pub(super) fn record(&mut self, tree: &Tree) -> Option<Typed> {
        let name = tree.operands().first()?.atom()?;
        let Some(Definition::Record(fields)) = self.module.definitions.get(name).cloned() else {
            return Some(self.refuse(Rule::TypeName, tree, format!("there is no record `{name}`")));
        };
        self.construct(tree, &fields, Type::Named(name.to_owned()))
    }

    pub(super) fn variant(&mut self, tree: &Tree) -> Option<Typed> {
        let name = tree.operands().first()?;
        let (union, case) = name.atom()?.split_once('.')?;
        let fields = self.cases_of(union).and_then(|cases| cases.get(case));
        let Some(fields) = fields.cloned() else {
            return Some(self.refuse(Rule::TypeName, tree, format!("there is no case `{name}`")));
        };
        let fields = self.construct(tree, &fields, Type::Json)?;
        let ty = Type::Named(union.to_owned());
        self.pure(tree, tag(case, "fields"), [fields], ty)
    }

    fn construct(&mut self, tree: &Tree, fields: &Fields, ty: Type) -> Option<Typed> {
        let rules = [Rule::RecordFields, Rule::Assignable];
        let (keys, values) = self.fill(fields, &tree.operands()[1..], tree, rules)?;
        self.pure(tree, Operator::Object(keys), values, ty)
    }

    /// Checks `(NAME EXPR)` pairs against the fields of a record or the parameters of a function.
    pub(super) fn fill(
        &mut self,
        fields: &Fields,
        pairs: &[Tree],
        tree: &Tree,
        [complete, typed]: [Rule; 2],
    ) -> Option<(Vec<String>, Vec<Typed>)> {
        let given = self.pairs(pairs, complete)?;
        let is_missing = |field: &&String| given.iter().all(|(name, _)| name != field);
        for missing in fields.keys().filter(is_missing) {
            self.report(complete, tree, format!("`{missing}` is missing"));
        }
        let filled = given.into_iter().map(|(name, value)| {
            if !fields.contains_key(name) {
                let message = format!("there is no `{name}` to give a value to");
                self.report(complete, value, message);
            }
            let wanted = fields.get(name).unwrap_or(&Type::Json);
            (name.to_owned(), self.operand_of(wanted, typed, value))
        });
        Some(filled.unzip())
    }

    pub(super) fn option(&mut self, tree: &Tree) -> Option<Typed> {
        let (case, operand) = (tree.head()?, only(tree.operands())?);
        let value = (case == "some").then(|| self.operand(operand));
        let ty = value
            .as_ref()
            .map_or_else(|| self.ty(operand), |value| value.ty.clone());
        self.pure(tree, tag(case, "value"), value, Type::Option(ty.into()))
    }

    pub(super) fn result(&mut self, tree: &Tree) -> Option<Typed> {
        let (case, [value, other]) = (tree.head()?, tree.operands().as_array()?);
        let value = self.operand(value);
        let (own, other) = (value.ty.clone().into(), self.ty(other).into());
        let ty = match case {
            "ok" => Type::Result(own, other),
            _ => Type::Result(other, own),
        };
        self.pure(tree, tag(case, "value"), [value], ty)
    }

    pub(super) fn get(&mut self, tree: &Tree) -> Option<Typed> {
        let [value, field] = tree.operands().as_array()?;
        let (field, value) = (field.scalar()?, self.operand(value));
        let ty = self.field(&value.ty, field, tree);
        self.pure(tree, Operator::Get(field.to_owned()), [value], ty)
    }

    /// `decode`, `from-json` and `is`.
    pub(super) fn narrow(&mut self, tree: &Tree) -> Option<Typed> {
        let (head, [ty, value]) = (tree.head()?, tree.operands().as_array()?);
        let (ty, value) = (self.ty(ty), self.operand(value));
        match (head, &value.ty, &ty) {
            // Two named types may have one encoding, and no data is a reference, so the static type must decide.
            ("is", given, wanted)
                if given.fits(wanted)
                    || matches!(given, Type::Named(_))
                    || given.carries_authority() =>
            {
                let answer = self.literal(tree, value.ty.fits(&ty).into(), Type::Bool);
                Some(self.emit(tree, Op::Seq, [value, answer], Type::Bool))
            }
            ("is", ..) => self.pure(tree, Operator::Is(ty), [value], Type::Bool),
            _ => {
                self.unsealed(&ty, tree);
                if head == "decode" && value.ty == Type::Json {
                    self.portable_decode(&ty, tree);
                }
                self.pure(tree, Operator::Decode(ty.clone()), [value], ty)
            }
        }
    }

    pub(super) fn comparison(&mut self, tree: &Tree) -> Option<Typed> {
        let (head, trees) = (tree.head()?, tree.operands().as_array::<2>()?);
        let sides = self.operands(trees);
        let ty = self.common(sides.iter().zip(trees), Rule::Operands);
        let operator = match head {
            "eq" => Operator::Eq,
            "ne" => Operator::Ne,
            "lt" => Operator::Lt,
            "le" => Operator::Le,
            "gt" => Operator::Gt,
            _ => Operator::Ge,
        };
        if !matches!(operator, Operator::Eq | Operator::Ne) && ty != Type::String {
            self.expect(&ty, &Type::Float, Rule::Operands, tree);
        }
        self.pure(tree, operator, sides, Type::Bool)
    }

    pub(super) fn logic(&mut self, tree: &Tree) -> Option<Typed> {
        let op = match tree.form()? {
            ("and", [_, ..]) => Op::And,
            ("or", [_, ..]) => Op::Or,
            ("not", [_]) => Op::Pure(Operator::Not),
            _ => return None,
        };
        let operands = self.operands_of_type(&Type::Bool, tree);
        Some(self.emit(tree, op, operands, Type::Bool))
    }

    pub(super) fn arithmetic(&mut self, tree: &Tree) -> Option<Typed> {
        let kind = match tree.form()? {
            ("add", [_, ..]) => Arithmetic::Add,
            ("mul", [_, ..]) => Arithmetic::Mul,
            ("sub", [_, _]) => Arithmetic::Sub,
            ("div", [_, _]) => Arithmetic::Div,
            _ => return None,
        };
        let operands = self.operands_of_type(&Type::Float, tree);
        let on_ints =
            kind != Arithmetic::Div && operands.iter().all(|operand| operand.ty != Type::Float);
        let ty = if on_ints { Type::Int } else { Type::Float };
        self.pure(tree, Operator::Arithmetic { kind, on_ints }, operands, ty)
    }
}

fn tag(case: &str, key: &str) -> Operator {
    let (case, key) = (case.to_owned(), key.to_owned());
    Operator::Tag { case, key }
}
