/* Stops one Java thread, as a disk that hangs would. Java itself no longer can. */
#include <jvmti.h>

JNIEXPORT jint JNICALL Java_io_verbscope_lab_apps_Marathon_suspend(JNIEnv *env, jclass class,
                                                                   jthread thread, jboolean on) {
  static jvmtiEnv *tools;
  (void)class;
  if (tools == NULL) {
    JavaVM *vm;
    (*env)->GetJavaVM(env, &vm);
    (*vm)->GetEnv(vm, (void **)&tools, JVMTI_VERSION_1_2);
    (*tools)->AddCapabilities(tools, &(jvmtiCapabilities){.can_suspend = 1});
  }
  return on ? (*tools)->SuspendThread(tools, thread) : (*tools)->ResumeThread(tools, thread);
}
