//! Internal to llspv: the IR that both directions share.
