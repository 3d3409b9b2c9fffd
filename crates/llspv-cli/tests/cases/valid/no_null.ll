; SPIR-V has no null image and no null opaque struct, for `freeze` or for `zeroinitializer`.
; CHECK-NOT: OpConstantNull %_struct
; CHECK-NOT: OpConstantNull %Opaque
target triple = "spir64"

%opaque = type opaque
declare void @take(%opaque, { i32, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) })

define void @give() {
  %pair = freeze { i32, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) } undef
  call void @take(%opaque zeroinitializer, { i32, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) } %pair)
  ret void
}
