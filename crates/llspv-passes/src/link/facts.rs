//! Merges what the inputs say of themselves as wholes: named metadata, the language, capabilities and the like.

use std::hash::Hash;

use llspv_grammar::SourceLanguage;
use llspv_ir::{Module, SpirvFacts};
use rustc_hash::{FxHashMap, FxHashSet};

use super::import::Importer;

pub fn merge(linked: &mut Module, importers: &mut [Importer]) {
    merge_named_metadata(linked, importers);
    let mut merged = SpirvFacts::default();
    for importer in importers {
        let SpirvFacts {
            source,
            source_extensions,
            strings,
            capabilities,
            extensions,
            member_decorations,
            spec_constants,
        } = &importer.source.spirv;
        // A driver takes the language to say which builtins there are, and C++ for OpenCL has those of OpenCL C 2.0.
        let richness = |&(language, version): &_| (language == SourceLanguage::CPP_for_OpenCL, version);
        merged.source = merged.source.into_iter().chain(*source).max_by_key(richness);
        merged.source_extensions.extend(source_extensions.iter().map(|&it| importer.symbol(linked, it)));
        merged.strings.extend(strings.iter().map(|&it| importer.symbol(linked, it)));
        merged.capabilities.extend(capabilities);
        merged.extensions.extend(extensions);
        for (ty, member, decoration) in member_decorations {
            merged.member_decorations.push((
                importer.ty(linked, *ty),
                *member,
                importer.decoration(linked, decoration),
            ));
        }
        merged.spec_constants.extend(spec_constants.iter().map(|&it| importer.constant(linked, it)));
    }
    remove_repeats(&mut merged.source_extensions);
    remove_repeats(&mut merged.strings);
    linked.spirv = merged;
}

fn remove_repeats<T: Copy + Eq + Hash>(list: &mut Vec<T>) {
    let mut seen = FxHashSet::default();
    list.retain(|&item| seen.insert(item));
}

fn merge_named_metadata(linked: &mut Module, importers: &[Importer]) {
    let mut places = FxHashMap::default();
    for importer in importers {
        for (name, nodes) in &importer.source.named_metadata {
            let name = importer.symbol(linked, *name);
            let place = *places.entry(name).or_insert_with(|| {
                linked.named_metadata.push((name, Vec::new()));
                linked.named_metadata.len() - 1
            });
            linked.named_metadata[place].1.extend(nodes.iter().map(|&node| importer.node(node)));
        }
    }
    // A kernel's mode covers all that it calls, so one input cannot permit contraction in another's code.
    if importers.iter().any(|importer| importer.source.named_md(Module::ALLOWS_CONTRACTION).is_none()) {
        let name = linked.strings.intern(Module::ALLOWS_CONTRACTION);
        linked.named_metadata.retain(|entry| entry.0 != name);
    }
}
