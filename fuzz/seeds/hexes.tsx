<tileset name="hexes" tilewidth="28" tileheight="32" objectalignment="center">
 <tileoffset x="1" y="-2"/>
 <tile id="1" type="bog"><image width="20" height="20"/><properties><property name="terrain" value="mud"/><property name="tags" value="wet"/></properties></tile>
 <tile id="2"><properties><property name="collides" type="bool" value="true"/><property name="data" type="float" value="0.5"/></properties></tile>
</tileset>
