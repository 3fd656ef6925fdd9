//! A plan confirms or refutes what the codemods find in the code.

use super::plan::{Plan, WRITE};
use serde_json::json;

const SERVER: &str = "resource \"aws_instance\" \"a\" {\n  ami         = \"ami-1\"\n  volume_tags = { Name = \"root\" }\n}\n";
const ATTACHMENT: &str = "resource \"aws_volume_attachment\" \"b\" {\n  instance_id = aws_instance.a.id\n  volume_id   = aws_ebs_volume.c.id\n}\nresource \"aws_ebs_volume\" \"c\" {\n  tags = { Name = \"data\" }\n}\n";

#[test]
fn a_latent_finding_that_the_plan_shows_is_drift_and_is_written() {
    let values = |name: &str| json!({ "volume_tags": { "Name": name } });
    let tree = Plan::new().update("aws_instance.a", values("data"), values("root")).beside(SERVER);
    assert_eq!(tree.found("status", &["--only=volume-tags"]), ["latent"]);
    let report = tree.run(&["why", "--format=json", "--write", "plan.json"]).succeeds().json();
    assert_eq!(
        [&report["findings"][0]["codemod"], &report["findings"][0]["status"]],
        ["volume-tags", "drift"]
    );
    assert_eq!(report["plans"][0]["changes"][0]["verdict"], "perpetual");
    assert!(tree.read("main.tf").contains("root_block_device"));
}

#[test]
fn drift_that_a_plan_after_an_apply_does_not_show_is_said_so_and_left() {
    let code = format!("{SERVER}{ATTACHMENT}");
    let plan = Plan::new()
        .steady("aws_instance.a", json!({}))
        .steady("aws_volume_attachment.b", json!({}));
    plan.leaves(&[], &code, "the plan does not show this");

    let tree = plan.clone().with("complete", json!(false)).beside(&code);
    tree.run(&WRITE).succeeds().says("-target");
    assert!(tree.read("main.tf").contains("root_block_device"));
    plan.beside(&code).run(&["why", "--check", "plan.json"]).exits(1);
}

#[test]
fn a_codemod_and_a_rule_share_a_resource() {
    let route = |to: &str, key: &str, id: &str| json!({ "cidr_block": to, key: id });
    let routes = |nat: &str, peer: &str| json!({ "route": [route("0.0.0.0/0", nat, "nat-0123456789abcdef0"), route("10.4.0.0/16", peer, "other-1")] });
    let block = |to: &str, id: &str| {
        format!("  route {{\n    cidr_block = \"{to}\"\n    gateway_id = \"{id}\"\n  }}\n")
    };
    let code = format!(
        "resource \"aws_route_table\" \"a\" {{\n{}{}}}\n",
        block("0.0.0.0/0", "nat-0123456789abcdef0"),
        block("10.4.0.0/16", "other-1")
    );
    let tree = Plan::new()
        .update(
            "aws_route_table.a",
            routes("nat_gateway_id", "other_id"),
            routes("gateway_id", "gateway_id"),
        )
        .beside(&code);
    tree.run(&WRITE).succeeds().says("fix[route-nat-gateway]").says("fix[move]");
    assert!(
        ["nat_gateway_id = \"nat-", "other_id   = \"other-1"]
            .iter()
            .all(|it| tree.read("main.tf").contains(it))
    );
}
