//! The input is a map file, or the map's part of a snapshot. That is given a header and a checksum, so that it is read.

#![no_main]

use downhill::{Cell, Growth, Link, Map, Node, Rules};
use libfuzzer_sys::fuzzer_mutate;

/// Where the map's part starts in a snapshot, after its length.
const PART: usize = 24;

fn seal(part: &[u8]) -> Vec<u8> {
    let length = (part.len() as u64).to_le_bytes();
    let mut bytes = [b"downhill", &1_u32.to_le_bytes()[..], &[0; 4], &length, part, &[0; 8]].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn part(map: &Map) -> Vec<u8> {
    let bytes = map.to_snapshot();
    let length = u64::from_le_bytes(bytes[PART - 8..PART].try_into().unwrap());
    bytes[PART..][..length as usize].to_vec()
}

fn open(input: &[u8]) -> Option<Map> {
    let map = Map::from_bytes(input).or_else(|_| Map::from_untrusted_snapshot(&seal(input)));
    map.inspect_err(downhill_fuzz::print).ok().filter(|map| map.node_count() <= downhill_fuzz::MOST_NODES)
}

/// Makes some edits, of which any may fail.
fn edit(map: &mut Map) {
    let [first, middle, last] = downhill_fuzz::some_nodes(map);
    let link = map.links().next().map(|link| link.id());
    _ = map.edit(|edit| link.map_or(Ok(()), |link| edit.remove_link(link)));
    _ = map.edit(|edit| edit.add_node(Node::new("added", (1, 2))));
    _ = map.edit(|edit| edit.add_link(Link::new(first, middle).distance(2)));
    _ = map.edit(|edit| edit.set_cell(middle, Cell::open().offset(3)));
    _ = map.edit(|edit| edit.remove_node(last));
    if map.node_count() < 200 {
        _ = map.edit(|edit| edit.grow(Growth { left: 2, ..Growth::default() }, Cell::open()));
    }
}

// Now and then a whole map is edited and written again, which turns the map files of the corpus into snapshots.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let Some(mut map) = seed.is_multiple_of(16).then(|| open(&data[..size])).flatten() else {
        return fuzzer_mutate(data, size, most);
    };
    match seed / 16 % 4 {
        0 => edit(&mut map),
        1 => map.prepare_for(Rules::new().set_size(2).unwrap()),
        _ => {}
    }
    let part = part(&map);
    let size = part.len().min(most);
    data[..size].copy_from_slice(&part[..size]);
    size
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(mut map) = open(input) else { return };
    downhill_fuzz::exercise(&map);
    let mut copy = Map::from_snapshot(&map.to_snapshot()).unwrap();
    edit(&mut map);
    edit(&mut copy);
    let [first, middle, last] = downhill_fuzz::some_nodes(&map);
    assert!(copy == map && copy.route(first, last) == map.route(first, last));
    assert_eq!(copy.route(last, middle), map.route(last, middle));
    downhill_fuzz::exercise(&Map::from_snapshot(&copy.to_snapshot()).unwrap());
});
