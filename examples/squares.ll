; Made from squares.cl by: clang-22 --target=spir64 -cl-std=CL2.0 -O2 -fno-discard-value-names -fno-ident -S -emit-llvm
; ModuleID = 'squares.cl'
source_filename = "squares.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

%struct.ndrange_t = type { i32, [3 x i64], [3 x i64], [3 x i64] }

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @test(ptr addrspace(1) noundef align 4 %in, ptr addrspace(1) noundef align 4 %out) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
entry:
  %tmp.i = alloca %struct.ndrange_t, align 8
  %block.i = alloca <{ i32, i32, ptr addrspace(4), ptr addrspace(1), ptr addrspace(1) }>, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %tmp.i)
  call void @llvm.lifetime.start.p0(ptr nonnull %block.i)
  %call.i = tail call spir_func target("spirv.Queue") @_Z17get_default_queuev() #6
  call spir_func void @_Z10ndrange_1Dm(ptr dead_on_unwind nonnull writable sret(%struct.ndrange_t) align 8 %tmp.i, i64 noundef 8) #6
  store i32 32, ptr %block.i, align 8
  %block.align.i = getelementptr inbounds nuw i8, ptr %block.i, i64 4
  store i32 8, ptr %block.align.i, align 4
  %block.invoke.i = getelementptr inbounds nuw i8, ptr %block.i, i64 8
  store ptr addrspace(4) addrspacecast (ptr @__test_block_invoke to ptr addrspace(4)), ptr %block.invoke.i, align 8
  %block.captured.i = getelementptr inbounds nuw i8, ptr %block.i, i64 16
  store ptr addrspace(1) %out, ptr %block.captured.i, align 8, !tbaa !11
  %block.captured1.i = getelementptr inbounds nuw i8, ptr %block.i, i64 24
  store ptr addrspace(1) %in, ptr %block.captured1.i, align 8, !tbaa !11
  %0 = addrspacecast ptr %block.i to ptr addrspace(4)
  %1 = call spir_func i32 @__enqueue_kernel_basic(target("spirv.Queue") %call.i, i32 1, ptr nonnull %tmp.i, ptr addrspace(4) addrspacecast (ptr @__test_block_invoke_kernel to ptr addrspace(4)), ptr addrspace(4) %0) #7
  call void @llvm.lifetime.end.p0(ptr nonnull %tmp.i)
  call void @llvm.lifetime.end.p0(ptr nonnull %block.i)
  ret void
}

; Function Attrs: alwaysinline convergent norecurse nounwind
define dso_local spir_func void @__clang_ocl_kern_imp_test(ptr addrspace(1) noundef align 4 %in, ptr addrspace(1) noundef align 4 %out) local_unnamed_addr #1 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
entry:
  %tmp = alloca %struct.ndrange_t, align 8
  %block = alloca <{ i32, i32, ptr addrspace(4), ptr addrspace(1), ptr addrspace(1) }>, align 8
  %call = tail call spir_func target("spirv.Queue") @_Z17get_default_queuev() #6
  call spir_func void @_Z10ndrange_1Dm(ptr dead_on_unwind nonnull writable sret(%struct.ndrange_t) align 8 %tmp, i64 noundef 8) #6
  store i32 32, ptr %block, align 8
  %block.align = getelementptr inbounds nuw i8, ptr %block, i64 4
  store i32 8, ptr %block.align, align 4
  %block.invoke = getelementptr inbounds nuw i8, ptr %block, i64 8
  store ptr addrspace(4) addrspacecast (ptr @__test_block_invoke to ptr addrspace(4)), ptr %block.invoke, align 8
  %block.captured = getelementptr inbounds nuw i8, ptr %block, i64 16
  store ptr addrspace(1) %out, ptr %block.captured, align 8, !tbaa !11
  %block.captured1 = getelementptr inbounds nuw i8, ptr %block, i64 24
  store ptr addrspace(1) %in, ptr %block.captured1, align 8, !tbaa !11
  %0 = addrspacecast ptr %block to ptr addrspace(4)
  %1 = call spir_func i32 @__enqueue_kernel_basic(target("spirv.Queue") %call, i32 1, ptr nonnull %tmp, ptr addrspace(4) addrspacecast (ptr @__test_block_invoke_kernel to ptr addrspace(4)), ptr addrspace(4) %0) #7
  ret void
}

; Function Attrs: convergent nounwind
declare dso_local spir_func target("spirv.Queue") @_Z17get_default_queuev() local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z10ndrange_1Dm(ptr dead_on_unwind writable sret(%struct.ndrange_t) align 8, i64 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define internal spir_func void @__test_block_invoke(ptr addrspace(4) noundef readonly captures(none) %.block_descriptor) #3 {
entry:
  %call = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #8
  %block.capture.addr = getelementptr inbounds nuw i8, ptr addrspace(4) %.block_descriptor, i64 24
  %0 = load ptr addrspace(1), ptr addrspace(4) %block.capture.addr, align 8, !tbaa !11
  %arrayidx = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %call
  %1 = load i32, ptr addrspace(1) %arrayidx, align 4, !tbaa !3
  %mul = mul i32 %1, %1
  %block.capture.addr3 = getelementptr inbounds nuw i8, ptr addrspace(4) %.block_descriptor, i64 16
  %2 = load ptr addrspace(1), ptr addrspace(4) %block.capture.addr3, align 8, !tbaa !11
  %arrayidx4 = getelementptr inbounds nuw i32, ptr addrspace(1) %2, i64 %call
  store i32 %mul, ptr addrspace(1) %arrayidx4, align 4, !tbaa !3
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #4

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define spir_kernel void @__test_block_invoke_kernel(ptr addrspace(4) readonly captures(none) %0) #3 {
entry:
  %call.i = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #8
  %block.capture.addr.i = getelementptr inbounds nuw i8, ptr addrspace(4) %0, i64 24
  %1 = load ptr addrspace(1), ptr addrspace(4) %block.capture.addr.i, align 8, !tbaa !11
  %arrayidx.i = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %call.i
  %2 = load i32, ptr addrspace(1) %arrayidx.i, align 4, !tbaa !3
  %mul.i = mul i32 %2, %2
  %block.capture.addr3.i = getelementptr inbounds nuw i8, ptr addrspace(4) %0, i64 16
  %3 = load ptr addrspace(1), ptr addrspace(4) %block.capture.addr3.i, align 8, !tbaa !11
  %arrayidx4.i = getelementptr inbounds nuw i32, ptr addrspace(1) %3, i64 %call.i
  store i32 %mul.i, ptr addrspace(1) %arrayidx4.i, align 4, !tbaa !3
  ret void
}

declare dso_local spir_func i32 @__enqueue_kernel_basic(target("spirv.Queue"), i32, ptr, ptr addrspace(4), ptr addrspace(4)) local_unnamed_addr

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #5

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #5

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { alwaysinline convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #2 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent mustprogress nofree nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #5 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #6 = { convergent nounwind }
attributes #7 = { nounwind }
attributes #8 = { convergent nounwind willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C/C++ TBAA"}
!7 = !{i32 1, i32 1}
!8 = !{!"none", !"none"}
!9 = !{!"uint*", !"uint*"}
!10 = !{!"", !""}
!11 = !{!12, !12, i64 0}
!12 = !{!"p1 int", !13, i64 0}
!13 = !{!"any pointer", !5, i64 0}
