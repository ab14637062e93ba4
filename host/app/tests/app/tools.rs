use ccl_agent_hosts::Tools;
use ccl_app::account;
use ccl_app::tools::ToolSet;
use serde_json::{Value, json};

use crate::*;

fn call(tools: &Tools, name: &str, arguments: Value) -> Value {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let result = runtime.block_on(tools.execute(&format!("clawclaw_{name}"), &arguments));
    serde_json::from_str(&result.text).unwrap()
}

#[test]
fn a_schema_has_the_types_of_the_use_cases_input_in_a_form_that_any_provider_takes() {
    let offers = ToolSet::Setup.offers();
    let schema = |command| &offers.iter().find(|offer| offer.command == command).unwrap().tool.schema;
    let start = schema("behavior start");
    let types =
        ["id", "layer", "input", "timeout", "wait"].map(|name| start["properties"][name]["type"].clone());
    assert_eq!(types, ["string", "string", "object", "number", "boolean"]);
    assert_eq!(start["required"], json!(["id", "layer"]));
    assert_eq!(
        schema("game training mode")["properties"]["mode"]["enum"],
        json!(["simulation", "dummy", "easy"])
    );
    for property in
        offers.iter().flat_map(|offer| offer.tool.schema["properties"].as_object().unwrap().values())
    {
        assert!(property["type"].is_string() && property["description"] != "", "{property}");
        assert!(property["enum"].as_array().into_iter().flatten().all(Value::is_string), "{property}");
    }
}

#[test]
fn a_number_may_come_as_text_and_a_wrong_argument_is_named() {
    let workspace = Workspace::new();
    let tools = ToolSet::Setup.tools(&workspace.context(), None).unwrap();
    for ms in [json!(700), json!("700")] {
        assert_eq!(call(&tools, "behavior_idle", json!({ "ms": ms }))["idle_ms"], 700);
    }
    assert_eq!(call(&tools, "vote", json!({"seat": 3}))["error"]["code"], "OWNER_NOT_RUNNING");
    for (tool, arguments, words) in [
        ("behavior_idle", json!({"ms": "soon"}), "`ms`"),
        ("behavior_idle", json!({"ms": 600_001}), "600000"),
        ("vote", json!({"seat": "everyone"}), "`seat`"),
        ("vote", json!({"seat": null}), "`seat`"),
        ("events", json!({"since": 1, "peek": true}), "`peek`"),
        ("events", json!({"wait": 60}), "wait"),
        ("behavior_fallback_none", json!({"role": "whale"}), "`role`"),
    ] {
        let error = &call(&tools, tool, arguments)["error"];
        assert!(error["code"] == "USAGE" && error["message"].as_str().unwrap().contains(words), "{error}");
    }
}

#[test]
fn tools_stay_on_the_account_that_they_were_made_for_and_others_follow_a_switch() {
    let workspace = Workspace::new();
    let context = &workspace.context();
    account::register(context, Some("first".into()), None).unwrap();
    let pinned = ToolSet::Play.tools(context, Some(&account::in_use(context).unwrap())).unwrap();
    let free = ToolSet::Play.tools(context, None).unwrap();
    account::register(context, Some("second".into()), None).unwrap();
    let names = [&pinned, &free].map(|tools| call(tools, "account_info", Value::Null)["name"].clone());
    assert_eq!(names, ["first", "second"]);
    assert_eq!(call(&free, "account_list", Value::Null)["error"]["code"], "UNKNOWN_TOOL");
}
