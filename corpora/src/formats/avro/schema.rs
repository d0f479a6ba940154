//! As much of an Avro schema as it takes to find where each datum ends.

use super::container::item_count;
use crate::decoding::corrupt;
use crate::wire::Wire;
use serde_json::{Map, Value};
use splitcheck_oracles::text::printable;
use std::collections::HashMap;
use std::io;

/// Shapes refer to each other by index, because a named type may hold itself.
pub struct Schema {
    shapes: Vec<Shape>,
    root: usize,
}

#[derive(PartialEq)]
enum Shape {
    Fixed(i64),
    Number,
    Bytes,
    /// Only the fields that take any bytes, so that skipping costs no more than the data's size.
    Record(Vec<usize>),
    Union(Vec<usize>),
    Array(usize),
    Map(usize),
}

const EMPTY: Shape = Shape::Fixed(0);

impl Schema {
    pub fn parse(json: &[u8]) -> io::Result<Self> {
        let invalid = |cause| io::Error::other(format!("the schema is not valid: {cause}"));
        let json = serde_json::from_slice(json).map_err(|cause| invalid(cause.to_string()))?;
        let mut parser = Parser::default();
        let root = parser.parse(&json, "").map_err(invalid)?;
        Ok(Self { shapes: parser.shapes, root })
    }

    /// Passes over one datum.
    pub fn skip(&self, data: &mut Wire<&[u8]>) -> io::Result<()> {
        self.skip_shape(self.root, data, 0)
    }

    fn skip_shape(&self, shape: usize, data: &mut Wire<&[u8]>, depth: usize) -> io::Result<()> {
        data.within_depth(depth)?;
        let skip_bytes = |data: &mut Wire<&[u8]>| data.zigzag().and_then(|length| data.slice(length)).map(drop);
        match &self.shapes[shape] {
            Shape::Fixed(size) => data.slice(*size).map(drop),
            Shape::Number => data.varint().map(drop),
            Shape::Bytes => skip_bytes(data),
            Shape::Record(fields) => fields.iter().try_for_each(|field| self.skip_shape(*field, data, depth + 1)),
            Shape::Union(branches) => {
                let (at, index) = (data.offset(), data.zigzag()?);
                let branch = usize::try_from(index).ok().and_then(|index| branches.get(index));
                let branch = branch.ok_or_else(|| corrupt(at, format_args!("a union has no branch {index}")))?;
                self.skip_shape(*branch, data, depth + 1)
            }
            collection @ (Shape::Array(item) | Shape::Map(item)) => {
                let keyed = matches!(collection, Shape::Map(_));
                while let count @ 1.. = item_count(data)? {
                    // Empty items need no skipping, and a file can claim any number of them.
                    if !keyed && self.shapes[*item] == EMPTY {
                        continue;
                    }
                    for _ in 0..count {
                        if keyed {
                            skip_bytes(data)?;
                        }
                        self.skip_shape(*item, data, depth + 1)?;
                    }
                }
                Ok(())
            }
        }
    }
}

#[derive(Default)]
struct Parser<'a> {
    shapes: Vec<Shape>,
    /// Named types, by namespace and name.
    named: HashMap<(&'a str, &'a str), usize>,
}

impl<'a> Parser<'a> {
    fn parse(&mut self, json: &'a Value, namespace: &'a str) -> Result<usize, String> {
        let shape = match json {
            Value::String(name) => match name.as_str() {
                "null" => EMPTY,
                "boolean" => Shape::Fixed(1),
                "float" => Shape::Fixed(4),
                "double" => Shape::Fixed(8),
                "int" | "long" => Shape::Number,
                "bytes" | "string" => Shape::Bytes,
                name => {
                    let defined = self.named.get(&qualified(name, namespace)).or(self.named.get(&("", name)));
                    return defined.copied().ok_or_else(|| format!("the type {} is not defined", printable(name)));
                }
            },
            Value::Array(branches) => {
                Shape::Union(branches.iter().map(|branch| self.parse(branch, namespace)).collect::<Result<_, _>>()?)
            }
            Value::Object(object) => match member(object, "type")?.as_str() {
                Some("array") => Shape::Array(self.parse(member(object, "items")?, namespace)?),
                Some("map") => Shape::Map(self.parse(member(object, "values")?, namespace)?),
                Some(kind @ ("record" | "error" | "enum" | "fixed")) => return self.define(kind, object, namespace),
                _ => return self.parse(&object["type"], namespace),
            },
            _ => return Err("a type is neither a name, a list nor an object".into()),
        };
        self.shapes.push(shape);
        Ok(self.shapes.len() - 1)
    }

    fn define(&mut self, kind: &str, object: &'a Map<String, Value>, outer: &'a str) -> Result<usize, String> {
        let name = member(object, "name")?.as_str().ok_or("a name is not a string")?;
        let (namespace, name) = qualified(name, object.get("namespace").and_then(Value::as_str).unwrap_or(outer));
        // It is entered before its fields are parsed, since they may refer to it.
        let index = self.shapes.len();
        self.shapes.push(Shape::Number);
        self.named.insert((namespace, name), index);
        self.shapes[index] = match kind {
            "enum" => Shape::Number,
            "fixed" => Shape::Fixed(member(object, "size")?.as_i64().ok_or("a size is not a whole number")?),
            _ => {
                let mut fields = Vec::new();
                for field in member(object, "fields")?.as_array().ok_or("the fields are not a list")? {
                    fields.push(self.parse(field.get("type").ok_or("a field has no type")?, namespace)?);
                }
                fields.retain(|field| self.shapes[*field] != EMPTY);
                if fields.is_empty() { EMPTY } else { Shape::Record(fields) }
            }
        };
        Ok(index)
    }
}

fn qualified<'a>(name: &'a str, namespace: &'a str) -> (&'a str, &'a str) {
    name.rsplit_once('.').unwrap_or((namespace, name))
}

fn member<'a>(object: &'a Map<String, Value>, name: &str) -> Result<&'a Value, String> {
    object.get(name).ok_or_else(|| format!("a type has no {name:?}"))
}
