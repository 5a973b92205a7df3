//! The JSON Schemas published under `schemas/`.

use crate::answers::{PastRuns, Verified};
use crate::compare::Comparison;
use crate::document::{Checked, Created, Document, Explained, Exported, Formatted, ListBody, Refused, RunBody};
use crate::generation::Generated;
use crate::record::{Record, Request};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde_json::json;

/// The schema of what each command prints for `--json`, by command, and of the files in a pack.
pub fn schemas() -> Vec<(&'static str, Schema)> {
    vec![
        schema::<Checked>("check"),
        schema::<Comparison>("compare"),
        schema::<crate::converted::Converted>("convert"),
        schema::<crate::case::paused::Debugged>("debug"),
        schema::<Explained>("explain"),
        schema::<crate::explored::Explored>("explore"),
        schema::<Exported>("export"),
        schema::<Formatted>("fmt"),
        schema::<PastRuns>("history"),
        schema::<crate::imported::Imported>("import"),
        schema::<Generated>("generate"),
        schema::<ListBody>("list"),
        schema::<crate::monitored::Monitored>("monitor"),
        schema::<Created>("new"),
        schema::<crate::faults::Gaps>("gaps"),
        schema::<crate::faults::Mutated>("mutate"),
        schema::<crate::faults::Reduced>("reduce"),
        schema::<crate::faults::Studied>("study"),
        schema::<RunBody>("run"),
        schema::<crate::answers::Served>("serve"),
        schema::<crate::selftest::Selftest>("selftest"),
        schema::<crate::answers::Printed>("completions"),
        schema::<crate::answers::Printed>("grammar"),
        schema::<Verified>("verify"),
        ("record", schemars::schema_for!(Record)),
        ("request", schemars::schema_for!(Request)),
    ]
}

fn schema<Body: JsonSchema>(command: &'static str) -> (&'static str, Schema) {
    let mut generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let mut done = Document::<Body>::json_schema(&mut generator);
    done.insert("description".into(), "The command did its work.".into());
    let mut refused = Document::<Refused>::json_schema(&mut generator);
    refused.insert("description".into(), "The command did nothing, for the reasons in `diagnostics`.".into());
    let mut schema = Schema::default();
    schema.insert("$schema".into(), json!(generator.settings().meta_schema));
    schema.insert("title".into(), format!("ironbird {command} --json").into());
    schema.insert("anyOf".into(), json!([done, refused]));
    schema.insert("$defs".into(), generator.take_definitions(true).into());
    (command, schema)
}

#[cfg(test)]
mod tests {
    use std::{env, fs, path::Path};

    #[test]
    fn published_schemas_are_current() {
        for (command, schema) in super::schemas() {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../schemas/{command}.schema.json"));
            if env::var_os("UPDATE_SCHEMAS").is_some() {
                fs::write(&path, serde_json::to_string_pretty(&schema).unwrap() + "\n").unwrap();
            }
            let published: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
            assert!(published == *schema.as_value(), "`{command}` is stale: UPDATE_SCHEMAS=1 cargo test --workspace");
        }
    }
}
