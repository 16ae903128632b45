//! A node as compressed bytes, which take about a thirtieth of its memory.

use crate::Node;

#[derive(Clone, Debug)]
pub struct Packed(Box<[u8]>);

impl Packed {
    pub fn of(node: &Node) -> Self {
        let bytes = postcard::to_allocvec(node).expect("every node has a length, and a vector takes any");
        Self(lz4_flex::compress_prepend_size(&bytes).as_slice().into())
    }

    pub fn node(&self) -> Node {
        let bytes = lz4_flex::decompress_size_prepended(&self.0).ok();
        bytes.and_then(|bytes| postcard::from_bytes(&bytes).ok()).expect("only `of` makes these bytes")
    }
}

/// A number goes as text, since postcard does not record which kind it is.
pub(crate) mod number {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};
    use serde_json::Number;

    pub fn serialize<S: Serializer>(number: &Number, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Number, D::Error> {
        <&str>::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::yaml;

    #[test]
    fn a_node_comes_back_with_its_lines_and_numbers() {
        let text = "b: [1, -1, 0.1, 1e300, 18446744073709551615]\na:\n  é: ~\n  c: [true, '', {}]\n";
        let node = yaml::parse(text, &"a.yaml".into(), &mut Vec::new()).unwrap().remove(0);
        assert_eq!(format!("{:?}", Packed::of(&node).node()), format!("{node:?}"));
    }
}
