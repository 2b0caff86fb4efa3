/* Which table holds the natives of which class. */
#pragma once

#include "vm/natives/native_call.h"

/* For descriptors. */
#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"
#define CLASS "Ljava/lang/Class;"

/* clang-format off */
#define NATIVE_TABLES(X) \
    X("com/sun/management/internal/Flag", flag_natives) \
    X("com/sun/management/internal/GarbageCollectorExtImpl", gc_info_natives) \
    X("com/sun/management/internal/GcInfoBuilder", gc_info_natives) \
    X("com/sun/management/internal/HotSpotDiagnostic", diagnostic_natives) \
    X("com/sun/management/internal/OperatingSystemImpl", operating_system_natives) \
    X("java/awt/GraphicsEnvironment", graphics_environment_natives) \
    X("java/io/Console", console_natives) \
    X("java/io/FileCleanable", file_descriptor_natives) \
    X("java/io/FileDescriptor", file_descriptor_natives) \
    X("java/io/FileInputStream", file_stream_natives) \
    X("java/io/FileOutputStream", file_stream_natives) \
    X("java/io/ObjectStreamClass", object_stream_class_natives) \
    X("java/io/RandomAccessFile", file_stream_natives) \
    X("java/io/UnixFileSystem", file_system_natives) \
    X("java/lang/Class", assertion_natives) \
    X("java/lang/Class", class_member_natives) \
    X("java/lang/Class", class_natives) \
    X("java/lang/ClassLoader", assertion_natives) \
    X("java/lang/ClassLoader", class_loader_natives) \
    X("java/lang/Double", raw_bits_natives) \
    X("java/lang/Float", raw_bits_natives) \
    X("java/lang/Math", math_natives) \
    X("java/lang/Module", module_natives) \
    X("java/lang/NullPointerException", stack_trace_natives) \
    X("java/lang/Object", object_natives) \
    X("java/lang/ProcessEnvironment", process_environment_natives) \
    X("java/lang/ProcessHandleImpl", process_handle_natives) \
    X("java/lang/ProcessHandleImpl$Info", process_handle_natives) \
    X("java/lang/ProcessImpl", process_natives) \
    X("java/lang/Runtime", system_natives) \
    X("java/lang/SecurityManager", security_natives) \
    X("java/lang/Shutdown", system_natives) \
    X("java/lang/StackFrameInfo", stack_walker_natives) \
    X("java/lang/StackStreamFactory", stack_walker_natives) \
    X("java/lang/StackStreamFactory$AbstractStackWalker", stack_walker_natives) \
    X("java/lang/StackTraceElement", stack_trace_natives) \
    X("java/lang/StrictMath", strict_math_natives) \
    X("java/lang/String", string_natives) \
    X("java/lang/StringUTF16", string_utf16_natives) \
    X("java/lang/System", system_natives) \
    X("java/lang/Thread", thread_natives) \
    X("java/lang/Throwable", stack_trace_natives) \
    X("java/lang/invoke/MethodHandleNatives", method_handle_natives) \
    X("java/lang/ref/Finalizer", finalizer_natives) \
    X("java/lang/ref/PhantomReference", reference_natives) \
    X("java/lang/ref/Reference", reference_natives) \
    X("java/lang/reflect/Array", array_natives) \
    X("java/lang/reflect/Executable", executable_natives) \
    X("java/lang/reflect/Field", field_natives) \
    X("java/net/NetworkInterface", network_interface_natives) \
    X("java/nio/MappedMemoryUtils", mapped_memory_natives) \
    X("java/security/AccessController", security_natives) \
    X("java/util/TimeZone", time_zone_natives) \
    X("java/util/concurrent/atomic/AtomicLong", atomic_long_natives) \
    X("java/util/zip/Adler32", checksum_natives) \
    X("java/util/zip/CRC32", checksum_natives) \
    X("java/util/zip/Deflater", zlib_natives) \
    X("java/util/zip/Inflater", zlib_natives) \
    X("jdk/internal/jimage/NativeImageBuffer", image_buffer_natives) \
    X("jdk/internal/loader/BootLoader", boot_loader_natives) \
    X("jdk/internal/loader/NativeLibraries", native_libraries_natives) \
    X("jdk/internal/loader/NativeLibrary", native_libraries_natives) \
    X("jdk/internal/misc/CDS", class_sharing_natives) \
    X("jdk/internal/misc/PreviewFeatures", preview_natives) \
    X("jdk/internal/misc/ScopedMemoryAccess", scoped_memory_natives) \
    X("jdk/internal/misc/Signal", signal_natives) \
    X("jdk/internal/misc/Unsafe", unsafe_natives) \
    X("jdk/internal/misc/VM", own_process_natives) \
    X("jdk/internal/misc/VM", vm_natives) \
    X("jdk/internal/perf/Perf", perf_natives) \
    X("jdk/internal/platform/CgroupMetrics", operating_system_natives) \
    X("jdk/internal/reflect/ConstantPool", constant_pool_natives) \
    X("jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", constructor_accessor_natives) \
    X("jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", method_accessor_natives) \
    X("jdk/internal/reflect/NativeConstructorAccessorImpl", constructor_accessor_natives) \
    X("jdk/internal/reflect/NativeMethodAccessorImpl", method_accessor_natives) \
    X("jdk/internal/reflect/Reflection", reflection_natives) \
    X("jdk/internal/util/SystemProps$Raw", system_props_natives) \
    X("jdk/internal/vm/Continuation", continuation_natives) \
    X("jdk/internal/vm/ContinuationSupport", continuation_natives) \
    X("sun/management/ClassLoadingImpl", vm_management_natives) \
    X("sun/management/GarbageCollectorImpl", memory_bean_natives) \
    X("sun/management/MemoryImpl", memory_bean_natives) \
    X("sun/management/MemoryImpl", vm_management_natives) \
    X("sun/management/MemoryManagerImpl", memory_bean_natives) \
    X("sun/management/MemoryPoolImpl", memory_bean_natives) \
    X("sun/management/ThreadImpl", thread_bean_natives) \
    X("sun/management/VMManagementImpl", own_process_natives) \
    X("sun/management/VMManagementImpl", vm_management_natives) \
    X("sun/nio/ch/FileChannelImpl", file_channel_natives) \
    X("sun/nio/ch/FileDispatcherImpl", file_channel_natives) \
    X("sun/nio/ch/FileKey", file_key_natives) \
    X("sun/nio/ch/IOUtil", io_util_natives) \
    X("sun/nio/ch/NativeThread", native_thread_natives) \
    X("sun/nio/ch/UnixFileDispatcherImpl", file_channel_natives) \
    X("sun/nio/fs/LinuxNativeDispatcher", file_store_natives) \
    X("sun/nio/fs/LinuxNativeDispatcher", unix_copy_natives) \
    X("sun/nio/fs/UnixCopyFile", unix_copy_natives) \
    X("sun/nio/fs/UnixFileSystem", unix_copy_natives) \
    X("sun/nio/fs/UnixNativeDispatcher", file_store_natives) \
    X("sun/nio/fs/UnixNativeDispatcher", unix_dispatcher_natives)
/* clang-format on */

#define AS_DECLARATION(class_name, table) extern const Native table[];
NATIVE_TABLES(AS_DECLARATION)
#undef AS_DECLARATION

/* These stand in the table of another file than their own. */
bool native_latest_user_loader(NativeCall *call);
bool native_vm_arguments(NativeCall *call);
bool native_all_threads(NativeCall *call);
bool native_processor_count(NativeCall *call);
bool native_load_average(NativeCall *call);
bool native_wait(NativeCall *call);
bool native_class_access_flags(NativeCall *call);
bool native_protection_domain(NativeCall *call);
