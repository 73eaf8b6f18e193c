"""Reports of tournaments and studies. Each is described once, in `content`, and then shown or saved in any form."""
