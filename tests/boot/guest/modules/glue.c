/* Debian's kernel is built without gpio-sim, and without the simulated interrupts that it needs.
 * Both are compiled into one module, with this in place of a function that is not exported. */
#include <linux/irq.h>

struct irq_desc *irq_to_desc(unsigned int irq)
{
	return irq_data_to_desc(irq_get_irq_data(irq));
}
