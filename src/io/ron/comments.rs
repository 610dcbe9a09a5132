//! Carries the comments of a map file over to the text that replaces it.
//!
//! The two texts are walked together, bracket by bracket. Each old member is paired with the new one that stands for
//! the same thing, and its comments go to the same side of that. The time is linear in the texts at each depth.

use super::entries::{EdgeEntry, LinkEntry, NodeEntry};
use super::locate::{Bracketed, unquote};
use crate::build::{Token, Tokens, data};
use crate::graph::Graph;
use crate::hash::HashMap;
use std::collections::VecDeque;

struct Comment<'a> {
    text: &'a str,
    /// Its byte in the old text, and once it is placed, that of the token which it stands before in the new.
    at: usize,
    /// The line breaks before and after it. Two make a blank line.
    breaks_before: usize,
    breaks_after: usize,
    /// Whether it follows what it is about, on the same line.
    is_trailing: bool,
    /// Whether it has tokens on both sides, on the same line.
    is_inline: bool,
}

pub(super) fn may_have_any(text: &str) -> bool {
    text.contains("//") || text.contains("/*")
}

/// `plain`, the text of `graph`, with the comments of `old`. `None` if that has no comments, or is no map file.
pub(super) fn transfer(graph: &Graph, old: &str, plain: &str) -> Option<String> {
    let root = may_have_any(old).then(|| Bracketed::root(old))?;
    let first = Tokens::starting(old, root.start).next().map(|(_, span)| &old[span]);
    let waiting = Some(scan(old)).filter(|all| !all.is_empty() && matches!(first, None | Some("Map" | "(")))?;
    let mut transfer = Transfer { graph, plain, waiting, placed: Vec::new() };
    transfer.member(&root, Some(&Bracketed::root(plain)), 0, usize::MAX, 0);
    transfer.place_while(plain.len(), |_| true);
    transfer.placed.sort_by_key(|comment| (comment.at, !comment.is_trailing));
    Some(render(plain, &transfer.placed))
}

fn scan(text: &str) -> VecDeque<Comment<'_>> {
    let breaks = |space: &mut dyn Iterator<Item = char>| {
        space.take_while(|c| c.is_whitespace()).filter(|&c| c == '\n').count().min(2)
    };
    let mut comments = VecDeque::new();
    let mut gap_start = 0;
    let mut follows_value = false;
    for (token, next) in Tokens::new(text).chain([(Token::Close, text.len()..text.len())]) {
        let line_end = text[gap_start..next.start].find('\n').map(|end| gap_start + end);
        let mut gap = Tokens::starting(text, gap_start);
        while let Some(span) = gap.comment_before(next.start) {
            comments.push_back(Comment {
                at: span.start,
                breaks_before: breaks(&mut text[..span.start].chars().rev()),
                breaks_after: breaks(&mut text[span.end..].chars()),
                is_trailing: gap_start > 0 && line_end.map_or(follows_value, |end| span.start < end),
                is_inline: line_end.is_none() && !next.is_empty(),
                text: &text[span],
            });
        }
        gap_start = next.end;
        follows_value = !matches!(token, Token::Open | Token::Comma | Token::Colon);
    }
    comments
}

struct Transfer<'a> {
    graph: &'a Graph,
    plain: &'a str,
    /// In the order of the old text, which is the order of the walk.
    waiting: VecDeque<Comment<'a>>,
    placed: Vec<Comment<'a>>,
}

impl<'a> Transfer<'a> {
    /// Places the next comments that pass the test before the first token from `byte` on, and returns them.
    fn place_while(&mut self, byte: usize, test: impl Fn(&Comment) -> bool) -> &mut [Comment<'a>] {
        let count = self.waiting.iter().take_while(|comment| test(comment)).count();
        let at = self.plain.len() - self.plain[byte..].trim_ascii_start().len();
        let first = self.placed.len();
        self.placed.extend(self.waiting.drain(..count).map(|comment| Comment { at, ..comment }));
        &mut self.placed[first..]
    }

    /// The same for comments whose subject is not written, such as a default. They get lines of their own.
    fn place_apart(&mut self, byte: usize, test: impl Fn(&Comment) -> bool) {
        for comment in self.place_while(byte, test) {
            comment.is_trailing = false;
            comment.breaks_before = comment.breaks_before.max(1);
        }
    }

    /// Places the comments before, in and after `old`, up to its `limit`. Without a `new` they go to `fallback`.
    fn member(&mut self, old: &Bracketed, new: Option<&Bracketed>, fallback: usize, limit: usize, depth: usize) {
        let start = new.map_or(fallback, |new| new.start);
        let is_before = |comment: &Comment| comment.at < old.value.start;
        if new.is_some() {
            self.place_while(start, is_before).iter_mut().for_each(|comment| comment.is_trailing = false);
        }
        self.place_apart(start, is_before);
        let list = if depth == 1 { old.key() } else { "" };
        let has_brackets = new.is_some_and(|new| new.inside().is_some()) || matches!(list, "nodes" | "links" | "edges");
        if has_brackets && self.waiting.front().is_some_and(|comment| comment.at < old.value.end) {
            self.contents(old, new, start, list, depth + 1);
        }
        self.place_apart(start, |comment| comment.at < old.value.end);
        let is_after = |comment: &Comment| comment.is_trailing && comment.at < limit;
        if let Some(new) = new {
            self.place_while(new.value.end, |comment| is_after(comment) && comment.is_inline);
            self.place_while(new.end_with_comma(), is_after);
        }
        self.place_apart(start, is_after);
    }

    /// Places the comments between the brackets of `old`. `list` is its key, if it is a field of the map.
    fn contents(&mut self, old: &Bracketed, new: Option<&Bracketed>, fallback: usize, list: &str, depth: usize) {
        let olds: Vec<Bracketed> = old.members().collect();
        let news: Vec<Bracketed> = new.iter().flat_map(|new| new.members()).collect();
        let limit = |index: usize| olds.get(index).map_or(old.value.end, |next| next.start);
        let opening = new.and_then(Bracketed::inside).and_then(|mut tokens| tokens.next()).map(|(_, span)| span.start);
        if let Some(opening) = opening {
            self.place_while(opening, |comment| comment.is_trailing && comment.at < limit(0));
        }
        let mut cursor = opening.unwrap_or(fallback);
        self.place_apart(cursor, |comment| comment.is_trailing && comment.at < limit(0));
        for (index, partner) in self.pair(list, &olds, &news).into_iter().enumerate() {
            let member = &olds[index];
            // A cell outlives its entry, and a heading with a blank line under it is about more than one entry.
            let is_removed = partner.is_none()
                && matches!(list, "nodes" | "links" | "edges" | "terrains")
                && member.field("cell").is_none();
            let above = self.waiting.iter().take_while(|comment| comment.at < member.start);
            let heading = above.filter(|comment| is_removed && comment.breaks_after == 2).last().map(|last| last.at);
            self.place_apart(cursor, |comment| Some(comment.at) <= heading);
            let kept = self.placed.len();
            self.member(member, partner.map(|partner| &news[partner]), cursor, limit(index + 1), depth);
            if is_removed {
                self.placed.truncate(kept);
            }
            cursor = partner.map_or(cursor, |partner| news[partner].end_with_comma());
        }
        self.place_apart(news.last().map_or(cursor, Bracketed::end_with_comma), |comment| comment.at < old.value.end);
    }

    /// For each old member, the new one that stands for the same thing. Surer identities are tried first.
    fn pair(&self, list: &str, olds: &[Bracketed], news: &[Bracketed]) -> Vec<Option<usize>> {
        let identities = |members: &[Bracketed]| -> Vec<Vec<Option<String>>> {
            let each = members.iter().enumerate().map(|(index, member)| match (list, member.key()) {
                ("nodes", _) => node_identities(member.written()).unwrap_or_default(),
                ("links", _) => link_identities(self.graph, member.written()).unwrap_or_default(),
                ("edges", _) => edge_identities(self.graph, member.written()).unwrap_or_default(),
                (_, "") if olds.len() == news.len() && list != "flags" => vec![Some(index.to_string())],
                (_, "") => vec![Some(unquote(member.written()))],
                (_, key) => vec![Some(unquote(key))],
            });
            each.collect()
        };
        let mut partners = vec![None; olds.len()];
        let old_identities = identities(olds);
        let mut unpaired = identities(news);
        for rank in 0..old_identities.iter().map(Vec::len).max().unwrap_or(0) {
            let mut by_identity: HashMap<String, VecDeque<usize>> = HashMap::default();
            for (index, identities) in unpaired.iter_mut().enumerate() {
                if let Some(identity) = identities.get_mut(rank).and_then(Option::take) {
                    by_identity.entry(identity).or_default().push_back(index);
                }
            }
            for (partner, identities) in partners.iter_mut().zip(&old_identities) {
                *partner = partner.or_else(|| {
                    let index = by_identity.get_mut(identities.get(rank)?.as_ref()?)?.pop_front()?;
                    unpaired[index].clear();
                    Some(index)
                });
            }
        }
        partners
    }
}

fn node_identities(written: &str) -> Option<Vec<Option<String>>> {
    let node: NodeEntry = data::options().from_str(written).ok()?;
    Some(vec![node.id.map(Into::into), node.cell.map(|cell| format!("{:?}", cell.whole()))])
}

/// Its id; all its fields, which tell parallel links apart; both ends; and either end, for a link that was moved.
fn link_identities(graph: &Graph, written: &str) -> Option<Vec<Option<String>>> {
    let mut link: LinkEntry = data::options().from_str(written).ok()?;
    // A cell has several names, and a link to a node that is gone was removed with it.
    let from = graph.find(&link.from.take()?);
    let to = graph.find(&link.to.take()?);
    let ends = from.zip(to);
    let fields = data::options().to_string(&link).ok()?;
    Some(vec![
        link.id.map(Into::into),
        ends.map(|ends| format!("{ends:?}{fields}")),
        ends.map(|(from, to)| format!("{} {}", from.min(to), from.max(to))),
        ends.map(|(from, _)| format!("{from}{fields}")),
        ends.map(|(_, to)| format!("{to}{fields}")),
    ])
}

/// All its cells; and for a list that edits have cut short, its fields with its first cell, its last, or alone.
fn edge_identities(graph: &Graph, written: &str) -> Option<Vec<Option<String>>> {
    let mut edge: EdgeEntry = data::options().from_str(written).ok()?;
    let names = [edge.from.take(), edge.to.take(), edge.along.take()].into_iter().flatten().flat_map(|list| list.0);
    let mut cells: Vec<u32> = names.map(|name| graph.named(&name).ok()).collect::<Option<_>>()?;
    let fields = data::options().to_string(&edge).ok()?;
    let [first, last] = [cells.first(), cells.last()].map(|cell| cell.map(|cell| format!("{cell}{fields}")));
    cells.sort_unstable();
    Some(vec![Some(format!("{cells:?}")), first, last, (cells.len() > 2).then_some(fields)])
}

/// Writes the comments into the gaps of `plain`, in such a way that a second transfer puts them where they are.
fn render(plain: &str, comments: &[Comment]) -> String {
    const INDENT: usize = 4;
    let mut text = String::new();
    let mut copied = 0;
    let mut line = plain;
    for gap in comments.chunk_by(|a, b| a.at == b.at) {
        let (before, after) = plain.split_at(gap[0].at);
        let starts_line = before.is_empty() || before.trim_end_matches(' ').ends_with('\n');
        let is_closing = after.starts_with([')', ']', '}', ',']);
        line = before[copied..].rfind('\n').map_or(line, |end| &plain[copied + end + 1..]);
        text.push_str(before[copied..].trim_ascii_end());
        copied = before.len();

        let margin = line.len() - line.trim_start_matches(' ').len();
        let indent = margin + if is_closing || !starts_line { INDENT } else { 0 };
        let mut breaks = 0;
        for comment in gap {
            let is_line = comment.text.starts_with("//");
            if !comment.is_trailing {
                breaks = breaks.max(comment.breaks_before).max(usize::from(is_line || starts_line));
            }
            if !text.is_empty() {
                text += &("\n".repeat(breaks) + &" ".repeat(if breaks == 0 { 1 } else { indent }));
            }
            text += &comment.text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
            let ends_line = breaks > 0 || is_line || comment.text.contains('\n');
            breaks = if ends_line { comment.breaks_after.max(1) } else { 0 };
        }
        let breaks = if after.is_empty() { 1 } else { breaks.max(usize::from(starts_line)) };
        let spaces = if breaks == 0 {
            usize::from(!is_closing)
        } else if is_closing {
            margin
        } else {
            indent
        };
        text += &("\n".repeat(breaks) + &" ".repeat(spaces));
    }
    text + &plain[copied..]
}
