//! Output grows in line with the input, and a comment stays within GitHub's limit.

use super::samples::{group, policy};
use crate::support::Tree;
use pulldown_cmark::{Event, Parser};

/// One shared module with this many findings, called from this many roots.
fn fleet(findings: usize, roots: usize) -> Tree {
    let policies: String = (1..findings).map(|n| policy(&format!("p{n}")) + "\n").collect();
    let repo = Tree::repo(&[("shared/main.tf", &(policies + &group("\"g\"", "x")))]);
    for n in 0..roots {
        repo.write(
            format!("roots/r{n}/main.tf"),
            "module \"m\" {\n  source = \"../../shared\"\n}\n",
        );
    }
    repo
}

#[test]
fn no_format_multiplies_findings_by_roots() {
    let (small, large) = (fleet(40, 40), fleet(160, 160));
    for format in ["text", "json", "sarif", "github"] {
        let size = |repo: &Tree| {
            let run = repo.run(&["--format", format]);
            run.stdout.len() + run.stderr.len()
        };
        assert!(size(&large) < 5 * size(&small), "{format}");
    }
}

#[test]
fn roots_with_the_same_work_share_an_entry() {
    let summary = fleet(3, 30).run(&[]).stderr;
    assert_eq!(summary.matches("changes  shared: 1 asg-tags, 2 policy-args").count(), 1);
    let plans = summary.lines().find(|line| line.starts_with("Re-plan 30 roots: ")).unwrap();
    assert_eq!(plans.matches("roots/r").count(), 30);
}

#[test]
fn a_long_comment_is_cut_between_items_and_says_so() {
    let repo = fleet(600, 200);
    (0..40).for_each(|n| repo.write(format!("z{n}/main.tf"), policy("é")));
    let comment = repo.run(&["--format=markdown"]).stdout;
    assert!((50_000..65_536).contains(&comment.len()), "{}", comment.len());
    for noun in ["items", "lines", "hunks", "files"] {
        assert!(comment.contains(&format!("more {noun} did not fit")), "{noun}");
    }
    let count = |tag: &str| {
        let is_tag = |event: &Event| matches!(event, Event::Html(html) if html.contains(tag));
        Parser::new(&comment).filter(is_tag).count()
    };
    assert!(count("<details>") > 0 && count("<details>") == count("</details>"));
}
