; ERROR: SPIR-V has no type for `fp128`
; ERROR: place_in_text.ll:8:3
; ERROR: in the function `widen`
; ERROR: help: use `double`
target triple = "spir64-unknown-unknown"

define spir_func void @widen(float %x) {
  %wide = fpext float %x to fp128
  ret void
}
