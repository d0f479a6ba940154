//! The canonical encoding of a row of fields.

use crate::round_trips::seeded;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use splitcheck_corpora::row;

fn encoded(fields: &[Option<&[u8]>]) -> Vec<u8> {
    let mut bytes = Vec::new();
    row::encode(fields.iter().copied(), &mut bytes);
    bytes
}

/// Bytes that often spell short lengths and nulls.
fn bytes_like_lengths() -> impl Strategy<Value = Vec<u8>> {
    let word = prop_oneof![(-2..9i32).prop_map(|length| length.to_be_bytes().to_vec()), vec(any::<u8>(), 0..4)];
    vec(word, 0..4).prop_map(|words| words.concat())
}

#[test]
fn a_field_is_its_length_and_its_bytes_and_a_null_is_minus_one() {
    assert_eq!(encoded(&[Some(b"ab"), None, Some(b"")]), b"\0\0\0\x02ab\xff\xff\xff\xff\0\0\0\0");
    assert_eq!(encoded(&[]), b"");
}

#[test]
fn a_short_field_or_another_negative_length_is_an_error() {
    for bytes in [&b"\0\0\0\x02a"[..], b"\0\0", b"\xff\xff\xff\xfe"] {
        assert!(row::decode(bytes).unwrap_err().to_string().starts_with("at byte "));
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_row_comes_back(fields in vec(option::of(bytes_like_lengths()), 0..6)) {
        let fields: Vec<_> = fields.iter().map(Option::as_deref).collect();
        let bytes = encoded(&fields);
        prop_assert_eq!(row::decode(&bytes)?, fields);
    }

    #[test]
    fn a_row_has_only_one_encoding(bytes in bytes_like_lengths()) {
        prop_assert!(row::decode(&bytes).map_or(true, |fields| encoded(&fields) == bytes));
    }
}
