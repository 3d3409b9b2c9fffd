; ERROR: `[2 x label]` is not a valid type
; ERROR: place_of_a_type.ll:5:21
target triple = "spir64-unknown-unknown"

%pair = type { i32, [2 x label] }
