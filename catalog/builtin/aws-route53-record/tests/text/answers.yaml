name: shop-dmarc
host: _dmarc.shop
type: TXT
texts: v=DMARC1; p=reject
