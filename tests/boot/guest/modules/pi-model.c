/* A PC has no device tree, which is where programs read which Raspberry Pi they are on. */
#include <linux/module.h>
#include <linux/proc_fs.h>

static int __init link_device_tree(void)
{
	return proc_symlink("device-tree", NULL, "/etc/device-tree") ? 0 : -ENOMEM;
}
module_init(link_device_tree);
MODULE_LICENSE("GPL"); /* so that loading it does not taint the kernel as proprietary */
