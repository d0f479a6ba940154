//! For a reader of values that cannot open their container, such as a row coder. The file is decoded
//! here, and its one split's token holds the metadata and the values.

use splitcheck::{Dialect, Input, Range, ReadError, Split, Splitter};
use splitcheck_corpora::formats::sequencefile::Header;
use splitcheck_oracles::Record;
use std::collections::BTreeMap;

pub(super) struct AllRecords;

impl Splitter for AllRecords {
    fn split(&self, input: &Input, _size: u64) -> Result<Vec<Split>, ReadError> {
        let metadata = Header::read(&mut input.files[0].content.wire())?.metadata;
        let metadata = metadata.iter().map(|(key, value)| (String::from_utf8_lossy(key), hex::encode(value)));
        let mut records: Vec<Record> = Vec::new();
        input.decode(&Dialect::PLAIN, &mut records)?;
        let values = Vec::from_iter(records.iter().map(|record| hex::encode(&record.value)));
        let token = serde_json::json!({ "metadata": BTreeMap::from_iter(metadata), "values": values });
        Ok(vec![Split::new(0, Range::new(0, input.bytes())).with_token(token.to_string().into_bytes())])
    }
}
