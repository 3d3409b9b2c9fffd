//! Internal to llspv: SPIR-V words, grammar and text forms.
