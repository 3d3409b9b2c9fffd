; Bytes, shorts and vectors, in a group of 40 where each work-item gives its id less 20. Work-items 0 and 30 report.
; GROUP: 40
; EXPECT: 0xffffffec 0x7fff 0xffffffec 0xff 0x0d 0x80000000 0xffffffec 0xffffffec 0xffffff65 0xff 0x0d 0x80000000
; RUN: --device=pocl
; CHECK-NOT: OpGroupSMin
; ON: pocl (the profile is its own)
; RUN: --device=rusticl
; ON: rusticl (the profile is its own)
target triple = "spir64"

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func i8 @_Z17__spirv_GroupIAddiic(i32, i32, i8)
declare spir_func i16 @_Z17__spirv_GroupSMiniis(i32, i32, i16)
declare spir_func <2 x i32> @_Z17__spirv_GroupIAddiiDv2_i(i32, i32, <2 x i32>)
declare spir_func i8 @_Z17__spirv_GroupUMaxiih(i32, i32, i8)
declare spir_func <2 x i8> @_Z22__spirv_GroupBroadcastiDv2_cm(i32, <2 x i8>, i64)
declare spir_func <2 x float> @_Z17__spirv_GroupFAddiiDv2_f(i32, i32, <2 x float>)

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %x = sub i64 %id, 20
  %byte = trunc i64 %x to i8
  %short = trunc i64 %x to i16
  %word = trunc i64 %x to i32
  %words = insertelement <2 x i32> zeroinitializer, i32 %word, i32 1
  %bytes = insertelement <2 x i8> zeroinitializer, i8 %byte, i32 1
  %sum = call spir_func i8 @_Z17__spirv_GroupIAddiic(i32 2, i32 0, i8 %byte)
  %least = call spir_func i16 @_Z17__spirv_GroupSMiniis(i32 2, i32 2, i16 %short)
  %sums = call spir_func <2 x i32> @_Z17__spirv_GroupIAddiiDv2_i(i32 2, i32 1, <2 x i32> %words)
  %most = call spir_func i8 @_Z17__spirv_GroupUMaxiih(i32 2, i32 0, i8 %byte)
  %sent = call spir_func <2 x i8> @_Z22__spirv_GroupBroadcastiDv2_cm(i32 2, <2 x i8> %bytes, i64 33)
  %zeros = call spir_func <2 x float> @_Z17__spirv_GroupFAddiiDv2_f(i32 2, i32 0, <2 x float> splat (float -0.0))
  %rest = urem i64 %id, 30
  %reports = icmp eq i64 %rest, 0
  br i1 %reports, label %report, label %done
report:
  %row = udiv i64 %id, 30
  %0 = sext i8 %sum to i32
  %1 = sext i16 %least to i32
  %2 = extractelement <2 x i32> %sums, i32 1
  %3 = zext i8 %most to i32
  %lane = extractelement <2 x i8> %sent, i32 1
  %4 = zext i8 %lane to i32
  %bits = bitcast <2 x float> %zeros to <2 x i32>
  %5 = extractelement <2 x i32> %bits, i32 1
  %a = insertvalue [6 x i32] poison, i32 %0, 0
  %b = insertvalue [6 x i32] %a, i32 %1, 1
  %c = insertvalue [6 x i32] %b, i32 %2, 2
  %d = insertvalue [6 x i32] %c, i32 %3, 3
  %e = insertvalue [6 x i32] %d, i32 %4, 4
  %f = insertvalue [6 x i32] %e, i32 %5, 5
  %place = getelementptr [6 x i32], ptr addrspace(1) %out, i64 %row
  store [6 x i32] %f, ptr addrspace(1) %place
  br label %done
done:
  ret void
}
